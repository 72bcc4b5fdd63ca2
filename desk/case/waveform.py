import numpy as np

from speech.audio import Samples

BARS = 220


def waveform_svg(samples: Samples) -> str:
    """The outline of the sound. Nothing that was said can be recovered from it."""
    peaks = np.array([piece.max(initial=0) for piece in np.array_split(np.abs(samples.astype(float)), BARS)])
    heights = 1 + 47 * (peaks / max(peaks.max(), 1)) ** 0.7
    bars = "".join(
        f"M{index + 0.5} {50 - height:.0f}v{2 * height:.0f}" for index, height in enumerate(heights)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {BARS} 100" preserveAspectRatio="none">'
        f'<path d="{bars}" stroke="#475569" stroke-width="0.65"/></svg>'
    )
