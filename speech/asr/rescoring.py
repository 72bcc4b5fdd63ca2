"""Scores a turn again with Whisper's encoder, a few seconds behind the acoustic network.

A small network, which `training/acoustic/rescoring.py` makes, turns Whisper's features into the acoustic
model's own vectors, so the decoder and every later step take either kind.
"""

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
_NOBODY = 0.3  # frames of which none has this chance of being speech are not worth hearing again
_PAUSE, _LOUDER = 4, 3  # frames of a pause, and how many times their power a new sound has


def is_silent(speech: Floats) -> bool:
    return bool(speech.max(initial=0) < _NOBODY)


def _has_sound(frames: Frames, span: slice) -> bool:
    """A pause that only goes on has none, although noise that is cut off can pass for speech."""
    if is_silent(frames.speech[span]):
        return False
    before = slice(max(span.start - _PAUSE, 0), span.start)
    follows_a_pause = span.start > 0 and is_silent(frames.speech[before])
    return not follows_a_pause or frames.power[span].max() > _LOUDER * frames.power[before].max()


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
        self._batch = self._taken = 0  # the first block of the batch under way, and the first that waits
        self._has_begun = False
        self._loudest = -np.inf

    def add(self, block: Frames) -> None:
        self._blocks.append(block)
        self._has_begun = self._has_begun or not is_silent(block.speech)

    @property
    def is_full(self) -> bool:
        """Silence is let go sooner, so that the first batch begins just before the first sound."""
        return len(self._blocks) - self._batch > (_BATCH if self._has_begun else _LEAD)

    def latest(self, frames: int) -> Floats:
        """The acoustic network's own vectors, for about that many frames."""
        return np.concatenate([block.vectors for block in self._blocks[-frames // BLOCK :]])

    def take(self, *, to_the_end: bool = False) -> Frames:
        """The frames that are waiting. The latest block shows how they go on, and stays for next time.

        Taking that too leaves the batch open, so that a late "no" is heard with the words before it.
        """
        heard_from, first = max(self._batch - _LEAD, 0), self._taken
        if to_the_end:
            self._taken = len(self._blocks)
        else:
            self._batch = len(self._blocks) - 1
            self._taken = max(first, self._batch)
        frames = Frames.join(self._blocks[heard_from:])
        waiting = slice((first - heard_from) * BLOCK, (self._taken - heard_from) * BLOCK)
        if self._rescorer and _has_sound(frames, waiting):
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
