"""Scores a turn again with Whisper's encoder, a few seconds behind the acoustic network.

A small network, which `training/acoustic/rescoring.py` makes, turns Whisper's features into the acoustic
model's own vectors, so the decoder and every later step take either kind.
"""

from copy import copy
from functools import cache
from pathlib import Path

import numpy as np

from speech.asr.acoustic_model import BLOCK, FOLDER, AcousticModel, Frames, FrameScorer
from speech.audio import Floats, Samples
from speech.features.spectra import HOP, WINDOW
from speech.neural.runtime import open_network
from speech.neural.whisper import Whisper, whisper_bands
from speech.word_model import WordModel

FILE = FOLDER / "rescorer.onnx"

_BATCH = 17  # blocks, which make 4 s: Whisper hears less well in shorter pieces
_LEAD = 4  # blocks heard again before each batch
_NOBODY = 0.3  # a batch in which no frame has this chance of being speech is not worth hearing again


class Rescorer:
    def __init__(self, whisper: Whisper, file: Path = FILE) -> None:
        self._whisper, self._network = whisper, open_network(file)

    def __call__(self, frames: Frames, loudest: float) -> tuple[Frames, float]:
        """`loudest` is the turn's highest band so far, before these frames and then after them."""
        bands = whisper_bands(np.pad(frames.samples.ravel(), (0, WINDOW - HOP)))
        loudest = max(loudest, bands.max())
        vectors, speech = self._network.run(None, {"features": self._whisper.features(bands, loudest)[None]})
        return Frames(vectors, np.maximum(speech, frames.speech), frames.samples), loudest


@cache
def shipped_rescorer(word_model: WordModel, file: Path = FILE) -> Rescorer:
    """A language may have a file of its own. They all share one copy of Whisper."""
    return Rescorer(_whisper(word_model), file)


_whisper = cache(Whisper)


class Backlog:
    """A turn's blocks of frames, of which the latest are still waiting to be scored again."""

    def __init__(self, rescorer: Rescorer | None) -> None:
        """Without a rescorer, the acoustic network's vectors stand."""
        self._blocks: list[Frames] = []
        self._rescorer = rescorer
        self._taken = 0
        self._loudest = -np.inf

    def add(self, block: Frames) -> None:
        self._blocks.append(block)

    @property
    def is_full(self) -> bool:
        return len(self._blocks) - self._taken > _BATCH  # the latest is held back

    def latest(self, frames: int) -> Floats:
        """The acoustic network's own vectors, for about that many frames."""
        return np.concatenate([block.vectors for block in self._blocks[-frames // BLOCK :]])

    def peek(self) -> Frames:
        """All the frames that are waiting, which go on waiting."""
        return copy(self).take(to_the_end=True)

    def take(self, *, to_the_end: bool = False) -> Frames:
        """The frames that are waiting. The latest block shows how they go on, and stays for next time."""
        first, self._taken = self._taken, len(self._blocks) - (not to_the_end)
        lead = min(first, _LEAD)
        frames = Frames.join(self._blocks[first - lead :])
        waiting = slice(lead * BLOCK, (lead + self._taken - first) * BLOCK)
        if self._rescorer and frames.speech[waiting].max(initial=0) >= _NOBODY:
            frames, self._loudest = self._rescorer(frames, self._loudest)
        return Frames(frames.vectors[waiting], frames.speech[waiting], frames.samples[waiting])


def rescored(model: AcousticModel, rescorer: Rescorer | None, samples: Samples) -> Frames:
    """A whole recording, in the same blocks and batches as in a call."""
    scorer, backlog, batches = FrameScorer(model), Backlog(rescorer), []
    for block in [*scorer.feed(samples), *scorer.flush()]:
        backlog.add(block)
        if backlog.is_full:
            batches.append(backlog.take())
    return Frames.join([*batches, backlog.take(to_the_end=True)])
