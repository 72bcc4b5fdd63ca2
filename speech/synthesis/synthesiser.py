"""Speaking words in a voice, at the telephone's rate and level."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

import numpy as np
from scipy.signal import resample_poly

from speech import audio
from speech.synthesis.voices import Voice

SPEECH_LEVEL = 2600  # RMS, about -22 dB from full scale
PAUSE_SECONDS = 0.25  # between sentences
TAIL_SECONDS = 0.06  # so that one clip may follow another. None leads, since the caller is waiting.
SPEED = 1.0
LONGEST_BREATH = 200  # letters. The networks' memory grows with a sentence's length, and their clarity falls.
_FULL_STOPS, _COMMAS = set(".?!"), set(",;:")


class Engine(Protocol):
    rate: int

    def __call__(self, phonemes: str, speed: float) -> audio.Floats: ...


def synthesise(
    words: Sequence[str], voice: Voice, models: Path, cache_dir: Path, speed: float = SPEED
) -> audio.Samples:
    """`words` are in spoken form, with each punctuation mark as a word. ModelError if the voice is unfit."""
    engine, pieces = load(voice, models, cache_dir), []
    for sentence in sentences(words):
        said = engine(voice.phonemes(sentence), speed)
        sound = resample_poly(said, audio.RATE, engine.rate)
        loud = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
        sound = sound[max(0, loud[0] - audio.CHUNK) : loud[-1] + 2 * audio.CHUNK]
        pieces += [audio.silence(PAUSE_SECONDS), sound * SPEECH_LEVEL / sound.std()]
    return np.concatenate([*pieces[1:], audio.silence(TAIL_SECONDS)]).clip(-32000, 32000).astype(np.int16)


@cache
def load(voice: Voice, models: Path, cache_dir: Path) -> Engine:
    paths = [voice.folder_in(models) / file.name for file in voice.files]
    for file, path in zip(voice.files, paths, strict=True):
        file.require(path)
    return resolve_name(voice.engine)(*paths, cache_dir=cache_dir)


def sentences(words: Sequence[str]) -> Iterator[list[str]]:
    """Each ends in a mark. One that is too long is cut, at its last comma if it has one."""
    rest = list(words)
    while rest:
        fitting = sum(letters <= LONGEST_BREATH for letters in accumulate(map(len, rest)))
        stops = [place for place, word in enumerate(rest[: fitting + 1]) if word in _FULL_STOPS]
        commas = [place for place, word in enumerate(rest[: fitting + 1]) if word in _COMMAS]
        breath = rest[: stops[0] + 1 if stops else commas[-1] + 1 if commas and rest[fitting:] else fitting]
        rest = rest[len(breath) :]
        yield breath if breath[-1] in _FULL_STOPS | _COMMAS else [*breath, "," if rest else "."]
