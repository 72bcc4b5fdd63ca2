"""What the speaker model hears: Kaldi's filterbank for 16 kHz, filled in from telephone audio."""

import kaldi_native_fbank
import numpy as np

from speech.audio import RATE, Floats, Samples

BANDS = 80
# The bands that lie under 4 kHz. Upsampling would fill the rest with the resampler's own leakage.
TELEPHONE_BANDS = 59


def speaker_features(samples: Samples) -> Floats:
    """(frames, BANDS), less each band's mean."""
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.samp_freq, options.frame_opts.dither = RATE, 0
    options.mel_opts.num_bins, options.mel_opts.high_freq = TELEPHONE_BANDS, _upper_edge()
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(RATE, samples.tolist())
    bank.input_finished()
    frames = np.array([bank.get_frame(index) for index in range(bank.num_frames_ready)], np.float32)
    frames = np.maximum(frames, frames.mean() - 12)  # digital silence would drag the means down
    return np.pad(frames - frames.mean(axis=0), ((0, 0), (0, BANDS - TELEPHONE_BANDS)))


def _upper_edge() -> float:
    """Where the last telephone band ends when 80 bands lie evenly, in mels, from 20 Hz to 8 kHz."""
    edges = np.linspace(np.log1p(20 / 700), np.log1p(8000 / 700), BANDS + 2)
    return float(700 * np.expm1(edges[TELEPHONE_BANDS + 1]))
