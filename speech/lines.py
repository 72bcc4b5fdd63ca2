"""Simulated telephone lines, so that models trained on clean speech expect what a call does to it."""

from dataclasses import dataclass, field
from typing import cast

import av
import numpy as np
from scipy import signal

from speech import mulaw
from speech.audio import RATE, Floats, Samples

_FREQUENCIES = np.linspace(0, RATE / 2, 257)


@dataclass(frozen=True)
class Codec:
    name: str  # FFmpeg's
    bit_rate: int
    delay: int = 0  # samples by which the decoded sound lags
    options: dict[str, str] = field(default_factory=dict)


# PyAV cannot encode GSM or AMR. G.723.1 and narrowband Opus are linear-prediction coders too, and stand in.
_SPEECH_MODE = {"application": "voip", "compression_level": "2"}
CODECS = (
    Codec("pcm_mulaw", 64_000),
    Codec("pcm_alaw", 64_000),
    Codec("g726", 24_000),
    Codec("g723_1", 6_300, delay=60),
    Codec("g723_1", 6_300, delay=60),
    Codec("libopus", 8_000, options=_SPEECH_MODE),
    Codec("libopus", 12_000, options=_SPEECH_MODE),
)


def simulate_line(samples: Samples, rng: np.random.Generator) -> Samples:
    """The speech as a random room, handset and network would deliver it, with the same length and timing.

    Generators in the same state give the same line, whatever is spoken.
    """
    sound = samples - samples.mean()
    if rng.random() < 0.4:
        sound = signal.fftconvolve(sound, _room(rng))[: len(sound)]
    handset = _handset(rng)
    sound = signal.fftconvolve(sound, handset, "same")
    noise = signal.fftconvolve(_noise(len(sound), rng.spawn(1)[0]), handset, "same")
    sound = _at_level(sound, 0) + _at_level(noise, -rng.uniform(12, 38))
    if rng.random() < 0.15:  # an overdriven microphone
        limit = rng.uniform(2.5, 6)
        sound = limit * np.tanh(sound / limit)
    sound = _at_level(sound, rng.uniform(-34, -18)) * 32767
    sent = sound.clip(-32767, 32767).astype(np.int16)
    return mulaw.decode(mulaw.encode(through_codec(sent, CODECS[rng.integers(len(CODECS))])))


def through_codec(samples: Samples, codec: Codec) -> Samples:
    """Encode and decode, keeping the length and timing."""
    encoder = cast(av.AudioCodecContext, av.CodecContext.create(codec.name, "w"))
    encoder.sample_rate, encoder.layout, encoder.format = RATE, "mono", "s16"
    encoder.bit_rate, encoder.options = codec.bit_rate, dict(codec.options)
    padded = np.pad(samples, (0, RATE // 10))
    frame = av.AudioFrame.from_ndarray(padded[None], format="s16", layout="mono")
    frame.sample_rate = RATE
    packets = [*encoder.encode(frame), *encoder.encode(None)]

    decoder = cast(av.AudioCodecContext, av.CodecContext.create(codec.name, "r"))
    decoder.sample_rate, decoder.layout, decoder.extradata = RATE, "mono", encoder.extradata
    decoder.options = {"bits_per_coded_sample": str(codec.bit_rate // RATE)}  # G.726 has no header to say it
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    decoded = [
        out for packet in packets for piece in decoder.decode(packet) for out in resampler.resample(piece)
    ]
    received = np.concatenate([out.to_ndarray()[0] for out in decoded], dtype=np.int16)
    return received[codec.delay : codec.delay + len(samples)]


def _room(rng: np.random.Generator) -> Floats:
    """An impulse response: the direct sound, then a decaying tail some decibels below it."""
    time = np.arange(round(rng.uniform(0.1, 0.6) * RATE))
    tail = rng.standard_normal(len(time)) * 10 ** (-3 * time / len(time))
    response = tail / np.linalg.norm(tail) * _gain(-rng.uniform(4, 22))
    response[0] = 1
    return response


def _handset(rng: np.random.Generator) -> Floats:
    """A filter with a tilt, a few resonances and the edges of the telephone band."""
    decibels = rng.normal(0, 4) * np.linspace(-1, 1, len(_FREQUENCIES))
    for _ in range(rng.integers(2, 6)):
        centre, width = rng.uniform(200, 3600), rng.uniform(120, 700)
        decibels += rng.normal(0, 4.5) * np.exp(-0.5 * ((_FREQUENCIES - centre) / width) ** 2)
    low, high = rng.uniform(100, 380), rng.uniform(3100, 3800)
    above_low = 1 - 1 / (1 + (_FREQUENCIES / low) ** rng.uniform(4, 12))
    below_high = 1 / (1 + (_FREQUENCIES / high) ** rng.uniform(16, 60))
    gains = 10 ** (decibels / 20) * np.sqrt(above_low * below_high)
    return signal.firwin2(255, _FREQUENCIES, gains, fs=RATE)


def _noise(length: int, rng: np.random.Generator) -> Floats:
    """Hiss or rumble, sometimes swelling and fading, sometimes with mains hum."""
    noise = signal.lfilter([1], [1, -rng.uniform(0, 0.97)], rng.standard_normal(length))
    time = np.arange(length) / RATE
    if rng.random() < 0.3:
        noise *= 1 + rng.uniform(0.2, 0.8) * np.sin(2 * np.pi * rng.uniform(0.2, 3) * time)
    if rng.random() < 0.15:
        noise += noise.std() * signal.sawtooth(2 * np.pi * rng.choice([50, 60]) * time)
    return noise


def _at_level(sound: Floats, decibels: float) -> Floats:
    return sound * _gain(decibels) / max(sound.std(), 1e-9)


def _gain(decibels: float) -> float:
    return 10 ** (decibels / 20)
