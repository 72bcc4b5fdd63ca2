"""What the acoustic network hears: log mel energies, less a running estimate of the line and the level."""

import numpy as np
from scipy import fft

from speech.audio import RATE, Floats, Samples
from speech.features.spectra import WINDOW, power_spectra, triangular_filters, windows

BANDS = 32

_EDGES = 700 * np.expm1(np.linspace(np.log1p(130 / 700), np.log1p(3750 / 700), BANDS + 2))
_FFT_SIZE = 256
_TAPER = np.hanning(WINDOW + 2)[1:-1].astype(np.float32)
_MEMORY = 0.998  # for each frame: the estimate of the line looks back about five seconds
_DOUBT = 40  # loud frames after which the estimate of the line's colour is half trusted
_FLOOR = -11.0  # 48 dB below the speech, so that digital silence is no stranger than a quiet room


def _mel_filters() -> Floats:
    frequencies = fft.rfftfreq(_FFT_SIZE, 1 / RATE)
    emphasis = np.abs(1 - 0.9 * np.exp(2j * np.pi * frequencies / RATE)) ** 2
    return (triangular_filters(_EDGES, frequencies) * emphasis).T.astype(np.float32)


_FILTERS = _mel_filters()
# A handset colours the spectrum broadly. Finer detail in an average belongs to the words, and stays.
_BROAD_SHAPES = fft.dct(np.eye(BANDS), norm="ortho", axis=0)[1:7]
_COLOUR = _BROAD_SHAPES.T @ _BROAD_SHAPES


def log_mel(samples: Samples) -> Floats:
    """(frames, BANDS) for every whole window in the samples."""
    frames = windows(samples)
    power = power_spectra((frames - frames.mean(axis=1, keepdims=True)) * _TAPER, _FFT_SIZE)
    return np.log(power @ _FILTERS + 10)


class LineNormaliser:
    """Subtracts a running mean that loud frames dominate, so that pauses of any length leave it alone.

    The level is taken out at once, but the colour only by degrees: the mean of one word is that word's vowel.
    """

    def __init__(self) -> None:
        self._sums = np.zeros(BANDS + 3)

    def __call__(self, frames: Floats) -> Floats:
        """The next (frames, BANDS) of a recording, normalised."""
        loudness = np.sqrt(np.exp(frames).sum(axis=1, keepdims=True, dtype=float))
        sums = np.hstack([frames * loudness, loudness, loudness**2, loudness**4])
        fading = _MEMORY ** np.arange(1, len(frames) + 1)[:, None]
        sums = fading * (self._sums + (sums / fading).cumsum(axis=0))  # scipy.signal would add 50 MB
        self._sums = sums[-1]
        mean = sums[:, :BANDS] / sums[:, BANDS, None]
        loud_frames = sums[:, -2:-1] ** 2 / sums[:, -1:]
        line = mean.mean(axis=1, keepdims=True) + mean @ _COLOUR * (loud_frames / (loud_frames + _DOUBT))
        return np.maximum(frames - line, _FLOOR).astype(np.float32)
