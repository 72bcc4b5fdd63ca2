"""What the recogniser heard, and when. The word check writes it; the voice check reads it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from speech import audio

_PAUSE = 0.3  # seconds kept on each side of a turn's speech


@dataclass(frozen=True)
class Phone:
    name: str  # one of the acoustic model's base phones, such as "AH"
    start: float  # seconds from the start of the recording
    end: float


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float
    phones: tuple[Phone, ...] = ()
    checked: bool = True  # false where the pronunciation was a guess


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(word) for word in self.words]

    @classmethod
    def from_json(cls, words: list[dict[str, Any]]) -> "Transcript":
        return cls(
            tuple(Word(**{**word, "phones": tuple(Phone(**p) for p in word["phones"])}) for word in words)
        )


def joined(turns: Iterable[tuple[audio.Samples, Transcript]]) -> tuple[audio.Samples, Transcript]:
    """Several turns of speech as one, without the waits before and after their words."""
    pieces, elapsed = [audio.silence(0)], 0.0
    words: list[Word] = []
    for samples, transcript in turns:
        said = transcript.words
        start = max(0, said[0].start - _PAUSE) if said else 0
        end = said[-1].end + _PAUSE if said else audio.seconds(samples)
        pieces.append(samples[round(start * audio.RATE) : round(end * audio.RATE)])
        words += [_moved(word, elapsed - start) for word in said]
        elapsed += audio.seconds(pieces[-1])
    return np.concatenate(pieces), Transcript(tuple(words))


def _moved(word: Word, by: float) -> Word:
    phones = tuple(replace(phone, start=phone.start + by, end=phone.end + by) for phone in word.phones)
    return replace(word, start=word.start + by, end=word.end + by, phones=phones)
