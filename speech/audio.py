"""Audio as Sayso holds it (8 kHz, mono, 16 bits), and the one function through which files become it."""

import math
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from speech.codecs import decoding
from speech.codecs.decoding import RATE as RATE
from speech.codecs.decoding import AudioError as AudioError
from speech.codecs.decoding import Decoded
from speech.codecs.decoding import Samples as Samples
from speech.codecs.decoding import TooLongError as TooLongError
from speech.codecs.decoding import stated_seconds as stated_seconds

Floats = NDArray[np.floating]

CHUNK = 160  # the 20 ms in which carriers deliver a call
MAX_SECONDS = 16 * 60  # above the slowest reading of the longest statement
SHORTEST_WORD = 0.2  # seconds; a loss this long could have been a "no"

_FAINTEST = 150  # the peak of any speech is higher: -47 dBFS


def decode(data: bytes) -> Samples:
    """Turn an audio file of any usual format into telephone samples, as far as it can be read."""
    return decoding.read(data, MAX_SECONDS, mixed=True).sound[:, 0]


def decode_intact(data: bytes) -> Samples:
    """As `decode`, for what will be played to signers. A file that may have lost a word is refused."""
    decoded = decoding.read(data, MAX_SECONDS, mixed=True)
    if (lost := decoded.seconds_lost) >= SHORTEST_WORD:
        raise AudioError(f"The file is damaged: about {lost:.1f} s of it cannot be read.")
    return decoded.sound[:, 0]


def decode_channels(data: bytes, max_seconds: int = MAX_SECONDS) -> Decoded:
    """As `decode`, but a file's two channels or tracks are kept apart, and its losses are listed."""
    return decoding.read(data, max_seconds, mixed=False)


def load(path: Path) -> Samples:
    try:
        return decode(path.read_bytes())
    except (OSError, AudioError) as error:
        raise AudioError(f"Cannot use {path}: {getattr(error, 'strerror', error)}") from error


def to_wav(samples: Samples) -> bytes:
    """A 16-bit WAV file, which plays anywhere. `samples` is (frames,) or (frames, channels)."""
    return wav_header(samples.shape) + samples.ravel().data


def wav_header(shape: tuple[int, ...]) -> bytes:
    """What comes before samples of this shape. The hashes of stored recordings depend on every byte."""
    channels, size = math.prod(shape[1:]), 2 * math.prod(shape)
    pcm = struct.pack("<HHIIHH", 1, channels, RATE, 2 * channels * RATE, 2 * channels, 16)
    return struct.pack("<4sI8sI16s4sI", b"RIFF", 36 + size, b"WAVEfmt ", len(pcm), pcm, b"data", size)


def seconds(samples: Samples) -> float:
    return len(samples) / RATE


def is_audible(samples: Samples) -> bool:
    return bool(samples.max(initial=0) > _FAINTEST)


def silence(duration: float) -> Samples:
    return np.zeros(round(duration * RATE), np.int16)


def chunks(samples: Samples) -> Iterator[Samples]:
    """The samples as a carrier would deliver them."""
    return (samples[start : start + CHUNK] for start in range(0, len(samples), CHUNK))
