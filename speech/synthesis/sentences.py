"""A voice says one sentence at a time: cutting words into sentences, and joining their sounds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from speech import audio

PAUSE_SECONDS = 0.25  # between sentences
TAIL_SECONDS = 0.06  # so that one clip may follow another. None leads, since the caller is waiting.
LONGEST_BREATH = 200  # letters. The networks' memory grows with a sentence's length, and their clarity falls.
_FULL_STOPS, _COMMAS = set(".?"), set(",;")


def split(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each punctuation mark is a word, and each sentence ends in one. A long one is cut, best at a comma."""
    rest = tuple(words)
    while rest:
        fitting = max(1, sum(letters <= LONGEST_BREATH for letters in accumulate(map(len, rest))))
        stops = [place for place, word in enumerate(rest[: fitting + 1]) if word in _FULL_STOPS]
        commas = [place for place, word in enumerate(rest[: fitting + 1]) if word in _COMMAS]
        length = stops[0] + 1 if stops else commas[-1] + 1 if commas and rest[fitting:] else fitting
        breath, rest = rest[:length], rest[length:]
        yield breath if breath[-1] in _FULL_STOPS | _COMMAS else (*breath, "," if rest else ".")


def joined(sounds: Iterable[audio.Samples]) -> audio.Samples:
    pieces = [piece for sound in sounds for piece in (audio.silence(PAUSE_SECONDS), sound)]
    return np.concatenate([*pieces[1:], audio.silence(TAIL_SECONDS)])
