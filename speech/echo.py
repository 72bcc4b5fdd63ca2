"""Telling a prompt's own echo, from a speakerphone or an analogue line, from a caller who talks over it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from speech import audio

LONGEST_DELAY = 2  # seconds
# Standard deviations. On 126 simulated lines each, training speakers stayed under 13 and echoes over 22.
LEAST_PEAK = 18

_REACH = 16  # samples on each side of the delay, over which a line smears the echo
_HEADROOM = 8  # a line can pass the prompt's later sounds better than its first
_FAINTEST_CALLER = 600**2  # -35 dBFS, so that a room's noise does not pass for one
_RINGING = 11  # chunks around each sound of the prompt, in which a room may still carry it
_LEAD = audio.RATE // 4  # samples in which a word can begin softly
_PIECE = 10 * audio.RATE  # samples of a prompt whose echo is estimated at once, which bounds the memory


@dataclass(frozen=True)
class Echo:
    delay: float  # seconds
    ceiling: float  # a louder sound is the caller

    def caller_in(self, heard: audio.Samples) -> audio.Samples:
        """From just before the caller's voice rises above the echo. Empty if it never does."""
        [louder] = np.nonzero(_powers(heard) > self.ceiling)
        return heard[max(louder[0] * audio.CHUNK - _LEAD, 0) if len(louder) else len(heard) :]


def find_echo(played: audio.Samples, heard: audio.Samples) -> Echo | None:
    """Both start together."""
    if (delay := _delay(played, heard)) is None:
        return None
    echo, sent = _estimate(played, heard, delay)
    loudest = float(echo @ echo / (sent @ sent)) * _powers(played).max()
    return Echo(delay / audio.RATE, max(_HEADROOM * loudest, _FAINTEST_CALLER))


def cancel_echo(played: audio.Samples, heard: audio.Samples) -> audio.Samples | None:
    """What the caller said, with silence where only the echo was. None if there is no echo."""
    if (delay := _delay(played, heard)) is None:
        return None
    echo, _ = _estimate(played, heard, delay)
    rest = heard - echo
    expected, left = _powers(echo), _powers(rest)
    # A codec lets through a part of the echo that no filter can foretell.
    loud = expected >= expected.max() / _HEADROOM
    leak = min(_HEADROOM * np.percentile(left[loud] / expected[loud], 25), _HEADROOM / 2)
    is_echo = left < leak * ndimage.maximum_filter1d(expected, _RINGING)
    rest[: is_echo.size * audio.CHUNK][is_echo.repeat(audio.CHUNK)] = 0
    return rest.clip(-32768, 32767).astype(np.int16)


def without_echoes(heard: audio.Samples, played: audio.Samples, prompts: Iterable[int]) -> audio.Samples:
    """Of a stretch of a call. `prompts` has the sample at which each began, since each has its own delay."""
    rest = heard.copy()
    for first, last in pairwise(sorted({0, *prompts, len(heard)})):
        last = first + len(np.trim_zeros(played[first:last], "b"))
        for start, end in pairwise(np.linspace(first, last, (last - first) // _PIECE + 2, dtype=int)):
            under = rest[start : end + LONGEST_DELAY * audio.RATE]
            if (cancelled := cancel_echo(played[start:end], under)) is not None:
                under[:] = cancelled
    return rest


def _delay(played: audio.Samples, heard: audio.Samples) -> int | None:
    if len(heard) < audio.CHUNK:
        return None
    size = fft.next_fast_len(2 * len(heard), real=True)
    came, went = (fft.rfft(sound[: len(heard)].astype(np.float32), size) for sound in (heard, played))
    cross = came * went.conj()
    # With phase alone, an echo is one sharp peak however faint it is, and another voice is none.
    likeness = np.abs(fft.irfft(cross / (np.abs(cross) + 1), size))
    delay = int(likeness[: min(len(heard), LONGEST_DELAY * audio.RATE)].argmax())
    return delay if likeness[delay] * np.sqrt(size) > LEAST_PEAK else None


def _estimate(played: audio.Samples, heard: audio.Samples, delay: int) -> tuple[audio.Floats, audio.Floats]:
    """The echo, by the filter that best turns one into the other, and the sound of which it is the echo."""
    delayed = np.pad(played.astype(float), (delay + _REACH, len(heard) + _REACH))
    taps = sliding_window_view(delayed, 2 * _REACH + 1)[: len(heard)]
    return taps @ np.linalg.lstsq(taps.T @ taps, taps.T @ heard)[0], taps[:, _REACH]


def _powers(samples: audio.Samples | audio.Floats) -> audio.Floats:
    whole = samples[: len(samples) - len(samples) % audio.CHUNK]
    return whole.reshape(-1, audio.CHUNK).var(axis=1)
