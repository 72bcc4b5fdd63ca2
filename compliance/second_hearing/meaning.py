"""Which departures from a statement could change what it means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from languages.vocabulary import Vocabulary

_PHRASE = 3  # words left out in a row, which matter however small each is


class Weight(Enum):
    """How much a change would matter."""

    NONE = auto()
    SMALL = auto()  # "to" for "from", "he" for "I"
    CONTENT = auto()
    CRITICAL = auto()  # a negation is lost, or one number stands for another
    REVERSAL = auto()  # a negation is the only change, so the sound differs little and the sense wholly


@dataclass(frozen=True)
class Departure:
    """Written words giving way to heard ones. Either side may be empty."""

    written: Sequence[str]
    heard: Sequence[str]
    vocabulary: Vocabulary

    def weight_of(self, word: str) -> Weight:
        """Of one of the written words."""
        vocabulary, words = self.vocabulary, {word, *self.heard}
        is_swap = len(self.written) == len(self.heard) == 1
        if self.reverses and self._affirmed(self.written) == self._affirmed(self.heard):
            return Weight.REVERSAL
        is_other_number = is_swap and all(map(self.is_number, words))
        if (self.reverses and self.is_negative(word)) or is_other_number:
            return Weight.CRITICAL
        if vocabulary.is_content(word) or len(self.written) - len(self.heard) >= _PHRASE:
            return Weight.CONTENT
        is_harmless = any(words <= group for group in vocabulary.meanings.interchangeable)
        return Weight.SMALL if is_swap and not is_harmless else Weight.NONE

    def is_aside(self, word: str) -> bool:
        """Whether a reader may add it freely."""
        return word in self.vocabulary.meanings.asides or not self.vocabulary.is_content(word)

    def is_number(self, word: str) -> bool:
        return word in self.vocabulary.numbers or word in self.vocabulary.ordinals or word[0].isdigit()

    def is_negative(self, word: str) -> bool:
        return word in self.vocabulary.meanings.negatives

    @property
    def is_respelling(self) -> bool:
        """Such as "non smoker" and "nonsmoker"."""
        return re.sub("['.]", "", "".join(self.written)) == re.sub("['.]", "", "".join(self.heard))

    @property
    def reverses(self) -> bool:
        """Whether one side has a negation that the other lacks, as a word or as a prefix."""
        prefixes = self.vocabulary.meanings.negative_prefixes
        prefixed = (
            prefix + first == second or prefix + second == first
            for first, second, prefix in product(self.written, self.heard, prefixes)
        )
        written, heard = (any(map(self.is_negative, side)) for side in (self.written, self.heard))
        return written != heard or any(prefixed)

    def _affirmed(self, words: Sequence[str]) -> list[str]:
        prefixes = "|".join(self.vocabulary.meanings.negative_prefixes)
        plain = (self.vocabulary.competitors.affirmed.get(word, word) for word in words)
        return [re.sub(f"^({prefixes})+", "", word) for word in plain if not self.is_negative(word)]
