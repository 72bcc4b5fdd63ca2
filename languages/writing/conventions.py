"""What a language tells the scanner about its written form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from languages.writing.ways import Rule

FIGURE = "#"  # stands for a term in figures, where terms in words are sought


@dataclass(frozen=True, eq=False)
class Writing:
    rules: tuple[Rule, ...]  # the first that reads the text wins, so the more particular forms come first
    terms_in_words: str  # a pattern, sought in the spoken words, each of which is followed by a space
    unit_in_words: str  # a pattern for what a number counts
    is_one_word: Callable[[str, str], bool]  # whether these two, hyphenated at the end of a line, are
    as_ordinal: Mapping[str, str]  # the names of the small numbers, and their ordinals
    articles: tuple[str, ...]  # may stand before a value that is repeated in parentheses
    exactly: str  # a pattern for what may close an amount in words, as on a cheque
    lengths: Mapping[str, int]  # how a text may begin to say that a secret has so many digits
    letters: str = ""  # those beyond ASCII that are kept; any other loses its accent
    silent: str = ""  # a pattern for what is not said, besides punctuation
