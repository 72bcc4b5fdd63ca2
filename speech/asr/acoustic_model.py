"""The telephone acoustic model: a small network whose last layer is stored as PocketSphinx's Gaussians.

The network turns every 20 ms into a vector x, and a state's log-likelihood is linear in x. So is that of a
Gaussian with unit variance, but for a term that all states share. That lets PocketSphinx decode the vectors
as if they were cepstra. `training/acoustic/train.py` makes the files.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from speech import MODELS
from speech.asr.sphinx_files import ALONE, FIRST, INSIDE, LAST, Integers, ModelDefinition, read_array
from speech.audio import RATE, Floats, Samples
from speech.features.filterbank import BANDS, LineNormaliser, log_mel
from speech.features.spectra import HOP, WINDOW
from speech.neural.runtime import open_network

Phones = tuple[str, ...]

FOLDER = MODELS / "acoustic"
STRIDE = 2  # filterbank frames to each of the model's
FRAME_RATE = RATE // (HOP * STRIDE)
CONTEXT = 11  # frames that the network sees on each side
BLOCK = 12  # frames scored at once
BLOCK_SAMPLES = BLOCK * STRIDE * HOP  # a block is complete just before each multiple of these

SILENCE, UNKNOWN = 0, 1  # the states of silence or noise, and of speech that is no word of the grammar
ALL_STATES = -2  # the element of a vector that holds the log of all states' summed likelihoods
SKIP_CHANCE = 0.08  # of passing over a state, so that a quick phone can be 40 ms long

_FRAME = STRIDE * HOP  # samples
_TAIL = 4  # frames of silence in which the last word can end
_LONG_BLOCK = 200


class AcousticModel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.network = open_network(folder / "network.onnx")
        definition = ModelDefinition.read(folder / "mdef")
        self._numbers = {phone: number for number, phone in enumerate(definition.phones)}
        self._states = definition.states_in_context()
        self.means = read_array(folder / "means")[:, 0, 0]
        squares = (self.means.astype(float) ** 2).sum(axis=1)
        self.biases = ((squares[UNKNOWN] - squares) / 2).astype(np.float32)

    def states(self, phones: Phones, before: str, after: str) -> Integers:
        """The states of a word, three for each phone, between the given neighbouring phones."""
        numbers = [self._numbers[phone] for phone in (before, *phones, after)]
        positions = [FIRST, *[INSIDE] * (len(phones) - 2), LAST] if len(phones) > 1 else [ALONE]
        return self._states[positions, numbers[1:-1], numbers[:-2], numbers[2:]].ravel()

    def scores(self, vectors: Floats, states: Integers) -> Floats:
        """(frames, states): the log of each state's share of the frame's likelihood, so at most 0."""
        return vectors @ self.means[states].T + self.biases[states] - vectors[:, ALL_STATES, None]


@cache
def shipped_model() -> AcousticModel:
    return AcousticModel(FOLDER)


@dataclass(frozen=True)
class Frames:
    vectors: Floats  # (frames, dimensions)
    speech: Floats  # (frames,) the chance that someone is speaking
    samples: Samples  # (frames, samples in a frame)

    @cached_property
    def power(self) -> Floats:
        return self.samples.var(axis=1)

    @classmethod
    def join(cls, blocks: list["Frames"]) -> "Frames":
        return cls(
            np.concatenate([block.vectors for block in blocks]),
            np.concatenate([block.speech for block in blocks]),
            np.concatenate([block.samples for block in blocks]),
        )


class FrameScorer:
    """Runs the network over live audio, in blocks of a fixed size so that chunking changes nothing."""

    def __init__(self, model: AcousticModel, block: int = BLOCK) -> None:
        self._network, self._block = model.network, block
        self._normalise = LineNormaliser()
        self._samples: Samples = np.zeros(0, np.int16)
        self._bands: Floats = np.full((STRIDE * CONTEXT, BANDS), -6, np.float32)
        self._ahead: Samples = np.zeros((0, _FRAME), np.int16)  # frames seen only as context so far

    def feed(self, samples: Samples) -> Iterator[Frames]:
        self._samples = np.concatenate([self._samples, samples])
        while True:
            # The first block needs the frames after it too; each later one, only its own length more.
            wanted = self._block + CONTEXT - len(self._ahead)
            if len(self._samples) < wanted * _FRAME + WINDOW - HOP:
                return
            step, self._samples = (
                self._samples[: wanted * _FRAME + WINDOW - HOP],
                self._samples[wanted * _FRAME :],
            )
            bands = np.concatenate([self._bands, self._normalise(log_mel(step))])
            framed = np.concatenate([self._ahead, step[: wanted * _FRAME].reshape(wanted, -1)])
            self._bands, self._ahead = bands[STRIDE * self._block :], framed[self._block :]
            vectors, speech = self._network.run(None, {"bands": bands[None, :-1]})
            yield Frames(vectors, speech, framed[: self._block])

    def flush(self) -> Iterator[Frames]:
        """The frames still held back, and a little silence after them."""
        held = len(self._ahead) + len(self._samples) // _FRAME + _TAIL
        missing = -held % self._block + _TAIL + CONTEXT
        return self.feed(np.zeros(missing * _FRAME + WINDOW - HOP - len(self._samples) % _FRAME, np.int16))


def score_recording(model: AcousticModel, samples: Samples) -> Frames:
    """For audio that is all there: long blocks spend less on the frames at their sides."""
    frames = len(samples) // _FRAME + _TAIL
    scorer = FrameScorer(model, math.ceil(frames / math.ceil(frames / _LONG_BLOCK)))
    return Frames.join([*scorer.feed(samples), *scorer.flush()])
