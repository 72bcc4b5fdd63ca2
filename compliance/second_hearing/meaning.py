"""Which departures from a statement could change what it means."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import product

from compliance.engine.decoding.competitors import AFFIRMED
from languages.en.vocabulary import NEGATIONS, NUMBERS, ORDINALS, is_content
from languages.vocabulary import word_set

# Said for one another, or slipped in, without a change of meaning.
_INTERCHANGEABLE = (
    word_set("a an the this that these those which who whom as it its it's that's"),
    word_set("at in into of on onto upon for with by up"),
    word_set("am is are was were be been being do does did has have had"),
    word_set("will would shall i'll i'd we'll we'd"),
    word_set("i i'm i've i'll i'd"),
    word_set("their there they're there's they"),
)
_ASIDES = word_set("""
    um uh er erm ah oh hmm mm sorry pardon excuse mean again okay ok alright all right well yes yeah sure
    hello hi here goes go let's let see ready now thank thanks please bye goodbye done finished
""")
_NEGATIVE_WORDS = NEGATIONS | word_set("non without nope nah unless except")
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
_PHRASE = 3  # words left out in a row, which matter however small each is


class Weight(Enum):
    """How much a change would matter."""

    NONE = auto()
    SMALL = auto()  # "to" for "from", "he" for "I"
    CONTENT = auto()
    CRITICAL = auto()  # a negation is lost, or one number stands for another
    REVERSAL = auto()  # a negation is the only change, so the sound differs little and the sense wholly


def weight_of(word: str, written: Sequence[str], heard: Sequence[str]) -> Weight:
    """Of this word, which is one of `written`, giving way to `heard`."""
    is_swap = len(written) == len(heard) == 1
    if reverses(written, heard) and _affirmed(written) == _affirmed(heard):
        return Weight.REVERSAL
    if (reverses(written, heard) and is_negative(word)) or (is_swap and {word, *heard} <= NUMBERS | ORDINALS):
        return Weight.CRITICAL
    if is_content(word) or len(written) - len(heard) >= _PHRASE:
        return Weight.CONTENT
    is_harmless = any({word, *heard} <= group for group in _INTERCHANGEABLE)
    return Weight.SMALL if is_swap and not is_harmless else Weight.NONE


def is_aside(word: str) -> bool:
    """Whether a reader may add it freely."""
    return word in _ASIDES or not is_content(word)


def is_negative(word: str) -> bool:
    return word in _NEGATIVE_WORDS


def is_respelling(written: Sequence[str], heard: Sequence[str]) -> bool:
    """Such as "non smoker" and "nonsmoker"."""
    return re.sub("['.]", "", "".join(written)) == re.sub("['.]", "", "".join(heard))


def reverses(written: Sequence[str], heard: Sequence[str]) -> bool:
    """Whether one side has a negation that the other lacks, as a word or as a prefix."""
    prefixed = (
        prefix + first == second or prefix + second == first
        for first, second, prefix in product(written, heard, _NEGATIVE_PREFIXES)
    )
    return any(map(is_negative, written)) != any(map(is_negative, heard)) or any(prefixed)


def _affirmed(words: Sequence[str]) -> list[str]:
    plain = (AFFIRMED.get(word, word) for word in words)
    return [
        re.sub(f"^({'|'.join(_NEGATIVE_PREFIXES)})+", "", word) for word in plain if not is_negative(word)
    ]
