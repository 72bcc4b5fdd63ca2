"""What a reply to a question of yes or no comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum


class Answer(StrEnum):
    YES = "yes"
    NO = "no"


def phrases(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


@dataclass(frozen=True, eq=False)
class Answers:
    """A language's phrases, in lower case. The plain word comes first in `yes` and in `no`."""

    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    harmless: tuple[str, ...] = ()  # these may go with an answer, but are none by themselves
    hedges: tuple[str, ...] = ()  # listened for, so that they are not taken for the nearest yes
    requests_to_hear: tuple[str, ...] = ()  # from a signer who was asked to read
    lead_ins: frozenset[str] = frozenset()  # words that may go with a name or a date: "my name is"
    clipped: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the phones that a line leaves

    def meaning_of(self, words: Sequence[str]) -> Answer | None:
        """A yes or a no, if the words are that and nothing else."""
        meanings: dict[str, Answer | None] = dict.fromkeys(self.harmless)
        meanings |= dict.fromkeys(self.yes, Answer.YES) | dict.fromkeys(self.no, Answer.NO)
        found, rest = set(), "".join(f"{word} " for word in words)
        while rest:
            if not (phrase := max((p for p in meanings if rest.startswith(f"{p} ")), key=len, default="")):
                return None
            found.add(meanings[phrase])
            rest = rest[len(phrase) + 1 :]
        found.discard(None)
        return found.pop() if len(found) == 1 else None
