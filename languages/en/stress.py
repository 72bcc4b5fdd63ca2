"""Which vowel of an English word is stressed. The dictionary does not say, so a perceptron does.

It is trained by training/stress.py. Its features are hashed, and one of them is the word itself, so it
remembers common words and generalises to names.
"""

from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from speech import MODELS
from speech.asr.letter_sounds import Indices, Phones

MODEL_FILE = MODELS / "stress.npz"
WEIGHTS = 2**18


def vowels_in(phones: Phones) -> list[int]:
    return [place for place, phone in enumerate(phones) if phone[0] in "AEIOU"]


def stressed_vowel(word: str, phones: Phones) -> int | None:
    """Its place among the phones. None if there is no vowel."""
    vowels = vowels_in(phones)
    return vowels[_shipped_weights()[features(word, phones)].sum(axis=1).argmax()] if vowels else None


def features(word: str, phones: Phones) -> Indices:
    """For each vowel, the weights (V, K) that speak for or against stressing it."""
    vowels, padded = vowels_in(phones), ("", *phones, "", "")
    pattern = [phones[place] for place in vowels]
    rows = []
    for before, place in enumerate(vowels):
        after, vowel = len(vowels) - 1 - before, phones[place]
        facts = [
            (word, before),
            (word[:-1], before),
            (pattern, before),
            (vowel, before, after),
            (padded[place : place + 3],),
            (padded[place + 1 : place + 4], after),
            (pattern[before:][:2], after),
            *((word[-length:], after) for length in (2, 3, 4, 5)),
            *((word[:length], vowel, before) for length in (2, 3, 5, 7)),
        ]
        rows.append([crc32(f"{kind}{fact}".encode()) % WEIGHTS for kind, fact in enumerate(facts)])
    return np.array(rows)


@cache
def _shipped_weights() -> NDArray[np.int8]:
    with np.load(MODEL_FILE) as file:
        return file["weights"]
