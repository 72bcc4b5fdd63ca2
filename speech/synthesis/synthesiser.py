"""Speaking words in a voice, at the telephone's rate and level."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

import numpy as np
from scipy.signal import resample_poly

from speech import audio
from speech.synthesis import sentences
from speech.synthesis.voices import Voice

SPEECH_LEVEL = 2600  # RMS, about -22 dB from full scale
SPEED = 1.0


class Engine(Protocol):
    rate: int

    def __call__(self, phonemes: str, speed: float) -> audio.Floats: ...


def synthesise(
    words: Sequence[str], voice: Voice, models: Path, cache_dir: Path, speed: float = SPEED
) -> audio.Samples:
    """`words` are in spoken form, with each punctuation mark as a word. ModelError if the voice is unfit."""
    return sentences.joined(say(each, voice, models, cache_dir, speed) for each in sentences.split(words))


def say(
    sentence: Sequence[str], voice: Voice, models: Path, cache_dir: Path, speed: float = SPEED
) -> audio.Samples:
    engine = load(voice, models, cache_dir)
    sound = resample_poly(engine(voice.phonemes(sentence), speed), audio.RATE, engine.rate)
    loud = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
    sound = sound[max(0, loud[0] - audio.CHUNK) : loud[-1] + 2 * audio.CHUNK]
    return (sound * SPEECH_LEVEL / sound.std()).clip(-32000, 32000).astype(np.int16)


@cache
def load(voice: Voice, models: Path, cache_dir: Path) -> Engine:
    paths = [voice.folder_in(models) / file.name for file in voice.files]
    for file, path in zip(voice.files, paths, strict=True):
        file.require(path)
    return resolve_name(voice.engine)(*paths, cache_dir=cache_dir)
