"""Keyword spotting: where in a long recording given words may have been said.

It is Viterbi's search with a free start and end, taken one state at a time over all the frames at once.
A path is a complex number, with its score as the real part and its first frame as the imaginary part.
NumPy orders those by the real part, so one `maximum` chooses the better path and keeps its start.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from speech.asr.acoustic_model import SILENCE, AcousticModel, Phones
from speech.asr.sphinx_files import STATES_PER_PHONE
from speech.audio import Floats

Paths = NDArray[np.complex128]  # (frames + 1,) the best that ends before each frame

_BACKGROUND = -4.5  # a frame counts for the words if it fits them better than this
_WORST = -5.0  # for one frame, so that a click cannot outweigh a word
_PAUSE, _FILLER = -0.1, -1.0  # for a frame between the words
_SKIP = -4.0  # for each phone of a word that is left out


class Spot(NamedTuple):
    frames: range
    score: float  # for each phone of the words


def spot(
    model: AcousticModel, vectors: Floats, words: Sequence[Phones], *, above: float, most: int
) -> list[Spot]:
    """The best places, in order of time. No two overlap, and none scores `above` or less."""
    pauses = model.scores(vectors, np.array([SILENCE]))[:, 0]
    between = np.maximum(pauses + _PAUSE, _FILLER)
    paths: Paths = 1j * np.arange(len(vectors) + 1, dtype=np.complex128)
    edges = [("SIL",), *words, ("SIL",)]
    for index, phones in enumerate(words):
        said = _staying(paths, between) if index else paths
        states = model.states(phones, edges[index][-1], edges[index + 2][0])
        gains = np.maximum(model.scores(vectors, states) - _BACKGROUND, _WORST).T
        for first, middle, last in gains.reshape(-1, STATES_PER_PHONE, len(vectors)):
            # A quick phone passes over one of its three states.
            said = _through(_through(said, np.maximum(first, middle)), np.maximum(middle, last))
        paths = np.maximum(said, paths + _SKIP * len(phones))
    return sorted(
        _best(paths.real / sum(map(len, words)), paths.imag.astype(int), above, most),
        key=lambda each: each.frames.start,
    )


def _staying(paths: Paths, gains: Floats) -> Paths:
    """After any number of frames in one state."""
    sums = np.r_[0, np.cumsum(gains, dtype=float)]
    return np.maximum.accumulate(paths - sums) + sums


def _through(paths: Paths, gains: Floats) -> Paths:
    """After at least one."""
    return np.r_[-np.inf, _staying(paths, gains)[:-1] + gains]


def _best(scores: Floats, starts: NDArray[np.intp], above: float, most: int) -> list[Spot]:
    spots: list[Spot] = []
    while len(spots) < most and scores[end := int(scores.argmax())] > above:
        spots.append(Spot(range(starts[end], end), float(scores[end])))
        scores[(starts < end) & (np.arange(len(scores)) > starts[end])] = -np.inf
    return spots
