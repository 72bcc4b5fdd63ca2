"""A statement as the word check sees it: a row of parts, each with the ways of saying it."""

from dataclasses import dataclass, replace

from languages.parts import Part, StatementError, Words
from languages.vocabulary import Vocabulary

__all__ = ["Part", "Statement", "StatementError", "Words"]


@dataclass(frozen=True)
class Statement:
    parts: tuple[Part, ...]
    vocabulary: Vocabulary  # of its language

    @property
    def term_count(self) -> int:
        return len({part.term for part in self.parts} - {None})

    def term(self, number: int) -> "Statement":
        """Just one of the terms (numbered from 0), as a statement of its own."""
        return replace(self, parts=tuple(replace(part, term=0) for part in self.parts if part.term == number))

    @property
    def words(self) -> Words:
        return tuple(word for part in self.parts for word in part.ways[0])

    @property
    def aloud(self) -> Words:
        """What a voice says for it: the same words, with the punctuation marks among them."""
        return tuple(word for part in self.parts for word in (*part.ways[0], part.pause) if word)
