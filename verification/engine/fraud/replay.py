"""Is this the very same sound as an earlier recording?

A line changes the spectrum's shape but not how the pitch's harmonics waver from moment to moment, and
nobody wavers the same way twice. A fingerprint keeps one bit of that for each frequency and loud frame.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage

from speech.audio import Floats, Samples
from verification.engine.blocks import in_blocks
from verification.engine.fraud.suspicion import Check, Suspicion
from verification.engine.fraud.thresholds import shipped_thresholds

_HOP = 160
_WINDOW = 512  # 64 ms, long enough to part the harmonics of a low voice
_TAPER = np.hanning(_WINDOW).astype(np.float32)
_BINS = slice(24, 88)  # 375 to 1,375 Hz, which every line carries and coders keep best
_LOUD_RANGE = 4.5  # natural logarithm of power, down from the loudest frames: 20 dB
_SILENCE = 15.0  # on the same scale: a line with nothing on it
_MAX_FRAMES = 1500  # 30 s of loud speech
_STRETCH = 250  # loud frames that must keep in step
_SHORTEST_STRETCH = 100  # fewer are counted as this many, so that one like word is not enough
_SPEEDS = np.linspace(0.96, 1.04, 9)  # a small change of speed is the easy disguise
_FRAME = np.dtype([("time", "<u4"), ("bits", "u1", 8)])


@dataclass(frozen=True, eq=False)
class Fingerprint:
    frames: NDArray[np.void]  # of _FRAME

    @classmethod
    def of(cls, samples: Samples) -> "Fingerprint":
        windows = sliding_window_view(np.pad(samples, (0, _WINDOW)).astype(np.float32), _WINDOW)[::_HOP]
        power = in_blocks(lambda block: np.abs(fft.rfft(block * _TAPER)[:, _BINS]) ** 2 + 1, windows)
        ripple = np.log(power)
        ripple -= ndimage.uniform_filter1d(ripple, 7, axis=1)  # the line, and the vowel
        ripple -= ndimage.uniform_filter1d(ripple, 9, axis=0)  # the speaker's usual pitch
        level = np.log(power.sum(axis=1))
        loudest = np.sort(level)[-30:][0]  # a click does not last 30 frames
        times = np.flatnonzero(level > max(loudest - _LOUD_RANGE, _SILENCE))[:_MAX_FRAMES]
        frames = np.empty(len(times), _FRAME)
        frames["time"], frames["bits"] = times, np.packbits(ripple[times] > 0, axis=1)
        return cls(frames)

    def to_bytes(self) -> bytes:
        return self.frames.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Fingerprint":
        return cls(np.frombuffer(data, _FRAME))

    def likeness(self, other: "Fingerprint") -> float:
        """How the best stretch agrees, at its best delay and speed: under 1 by chance, 16 for a copy."""
        if not (len(self.frames) and len(other.frames)):
            return 0.0
        return max(self._likeness_at(speed, other) for speed in _SPEEDS)

    def _likeness_at(self, speed: float, other: "Fingerprint") -> float:
        """If this was played faster, its frames came sooner and its harmonics lie higher."""
        bins = np.rint(np.arange(_BINS.start, _BINS.stop) * speed).astype(int) - _BINS.start
        agreement = self._signs.take(bins, axis=1, mode="clip") @ other._signs.T
        agreement /= len(bins)
        times, other_times = np.rint(self.frames["time"] * speed).astype(int), other.frames["time"]
        to_its_end = other_times[-1] - other_times
        length = min(len(times), _STRETCH)
        last = len(times) - length
        stretches = (slice(start, start + length) for start in [*range(0, last, _STRETCH // 2), last])
        best = max(
            np.bincount((times[rows, None] + to_its_end).ravel(), agreement[rows].ravel()).max()
            for rows in stretches
        )
        return float(best / np.sqrt(max(length, _SHORTEST_STRETCH)))

    @cached_property
    def _signs(self) -> Floats:
        return np.unpackbits(self.frames["bits"], axis=1).astype(np.float32) * 2 - 1


def check_replay(fingerprint: Fingerprint, earlier: Mapping[str, Fingerprint]) -> Suspicion | None:
    """Compare a reading with the signer's earlier ones."""
    threshold = shipped_thresholds().replay
    scores = {key: fingerprint.likeness(other) for key, other in earlier.items()}
    matches = sorted((key for key in scores if scores[key] > threshold), key=lambda key: -scores[key])
    if not matches:
        return None
    reason = "The reading seems to be a recording played back: it has the very sound of an earlier one."
    return Suspicion(Check.REPLAY, reason, scores[matches[0]], threshold, tuple(matches))
