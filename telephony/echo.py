"""Telling a prompt's own echo, from a speakerphone or an analogue line, from a caller who talks over it."""

import numpy as np

from speech import audio

LONGEST_DELAY = 2  # seconds
# Standard deviations. On 126 simulated lines each, training speakers stayed under 13 and echoes over 22.
LEAST_PEAK = 18


def echo_delay(played: audio.Samples, heard: audio.Samples) -> float | None:
    """Seconds after which `played` comes back in `heard`, or None if it does not. Both start together."""
    size = 2 * len(heard)
    cross = np.fft.rfft(heard, size) * np.fft.rfft(played[: len(heard)], size).conj()
    # With phase alone, an echo is one sharp peak however faint it is, and another voice is none.
    likeness = np.abs(np.fft.irfft(np.exp(1j * np.angle(cross))))[
        : min(len(heard), LONGEST_DELAY * audio.RATE)
    ]
    peak = likeness.max() * np.sqrt(size)
    return int(likeness.argmax()) / audio.RATE if peak > LEAST_PEAK else None
