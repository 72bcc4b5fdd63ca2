"""Whisper, a published speech model that has heard far more accents than the corpus holds."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from onnxruntime import InferenceSession
from scipy import fft

from speech.audio import RATE, Floats, Samples
from speech.features.spectra import WINDOW, power_spectra, windows
from speech.hub import HubFile
from speech.neural.runtime import open_copy
from speech.word_model import WHISPER, WordModel

LAYERS, LAYER_WIDTH = 4, 384
FEATURES = LAYERS * LAYER_WIDTH

_RECIPE = 2  # raise it when whisper_graph.py changes, so that cached copies are made again
_ALL_BANDS = 80  # up to 8 kHz, so the upper ones are empty on a telephone
_TAPER = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
_RANGE, _LOUDEST = 8, 1  # powers of ten


def _mel_filters() -> Floats:
    """Slaney's scale, which Whisper was trained with: even up to 1 kHz, and by ratios above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, _ALL_BANDS + 2)
    edges = 1000 * np.where(mels < 15, mels / 15, np.exp((mels - 15) * step))
    frequencies = fft.rfftfreq(WINDOW, 1 / RATE)
    corners = [three for three in sliding_window_view(edges, 3) if three[0] < RATE / 2]
    return np.array([np.interp(frequencies, c, [0, 2 / (c[2] - c[0]), 0]) for c in corners], np.float32).T


_FILTERS = _mel_filters()


def whisper_bands(samples: Samples) -> Floats:
    """(windows, bands) log mel energies, in the same windows as `filterbank.log_mel`."""
    return np.log(power_spectra(windows(samples) * _TAPER) @ _FILTERS + 0.01)


def whisper_levels(bands: Floats, loudest: float, windows: int) -> Floats:
    """The bands as Whisper takes them, followed by silence up to that many windows."""
    levels = np.full((windows, _ALL_BANDS), -_RANGE, np.float32)
    levels[: len(bands), : bands.shape[1]] = np.maximum((bands - loudest) / np.log(10), -_RANGE)
    return (levels + _LOUDEST + 4) / 4


def open_whisper(file: HubFile, weights: Path, cache_dir: Path, *names: str) -> list[InferenceSession]:
    """The networks of those names, from an int8 copy that is made on first use."""
    size = weights.stat().st_size if weights.is_file() else 0  # tells another file without reading this one
    copy = cache_dir / f"whisper-{file.sha256[:16]}-{size}-int8-{_RECIPE}"
    return open_copy("speech.neural.whisper_graph", file, weights, copy, *names)


class Whisper:
    """The encoder alone, for the word check in the call."""

    def __init__(self, model: WordModel) -> None:
        [self._encoder] = open_whisper(WHISPER, model.weights, model.cache_dir, "encoder")

    def features(self, bands: Floats, loudest: float) -> Floats:
        """(frames, FEATURES), a frame for every two windows. `loudest` is the turn's highest band so far."""
        places = np.arange((len(bands) + 1) // 2)
        levels, bias = whisper_levels(bands, loudest, len(bands)), np.zeros(len(places), np.float32)
        return self._encoder.run(["layers"], {"bands": levels, "places": places, "frame_bias": bias})[0]
