"""The kinds of word that the checks treat differently."""

from collections.abc import Callable
from dataclasses import dataclass


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    is_known: Callable[[str], bool]  # whether a word's pronunciation is more than a guess
    small_words: frozenset[str]  # readers swallow and skip these, so they are not counted
    negations: frozenset[str]
    assent: frozenset[str]
    dissent: frozenset[str]
    numbers: frozenset[str]
    ordinals: frozenset[str]
    digits: tuple[str, ...]  # from 0 to 9
