"""The tones of a telephone's keys, which some lines leave in the caller's audio."""

import numpy as np

from speech.audio import RATE, Samples

_FRAME, _HOP, _MARGIN = 256, 80, 240  # samples
_GROUPS = ((680, 960), (1190, 1500))  # hertz: a key sounds one tone from each
_BOTH, _EACH = 0.85, 0.05  # the least shares of a frame's power


def without_key_tones(samples: Samples) -> Samples:
    """With silence in place of each tone. Speech is left as it is."""
    if len(samples) < _FRAME:
        return samples
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FRAME)[::_HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME))) ** 2
    shares = power / (power.sum(axis=1, keepdims=True) + 1)
    peaks, hertz = shares[:, :-2] + shares[:, 1:-1] + shares[:, 2:], np.fft.rfftfreq(_FRAME, 1 / RATE)[1:-1]
    low, high = (peaks[:, (hertz > first) & (hertz < last)].max(axis=1) for first, last in _GROUPS)
    kept = samples.copy()
    for start in np.flatnonzero((low + high > _BOTH) & (np.minimum(low, high) > _EACH)) * _HOP:
        kept[max(start - _MARGIN, 0) : start + _FRAME + _MARGIN] = 0
    return kept
