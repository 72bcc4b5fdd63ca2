"""A recording made ready for the methods: where its speech is, and how clear."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from speech.activity import speech_spans
from speech.audio import RATE, Samples
from speech.transcript import Transcript

HOP = 80  # samples from one frame to the next, in every front end
MAX_SPEECH = 60.0  # seconds; more tells nothing new, and costs time and memory
_WORD_MARGIN = 0.04  # seconds


@dataclass(frozen=True, eq=False)
class Utterance:
    """Speech only: the pauses are cut out, and frame t starts at sample t * HOP of what is left."""

    samples: Samples
    phones: NDArray[np.str_]  # (frames,) the phone heard in each frame, or "" for none

    @classmethod
    def of(cls, samples: Samples, transcript: Transcript | None) -> "Utterance":
        """Keep the transcript's words or, without a transcript, whatever sounds like speech."""
        if transcript is None:
            spans = speech_spans(samples)
        else:
            spans = [(word.start - _WORD_MARGIN, word.end + _WORD_MARGIN) for word in transcript.words]
        frames = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
        spoken, phones = np.zeros(len(frames), bool), np.full(len(frames), "", "U5")
        for start, end in spans:
            spoken[_frames_between(start, end)] = True
        for word in transcript.words if transcript else ():
            for phone in word.phones:
                phones[_frames_between(phone.start, phone.end)] = phone.name
        kept = np.flatnonzero(spoken)[_frames_between(0, MAX_SPEECH)]
        return cls(frames[kept].ravel(), phones[kept])

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @cached_property
    def clarity(self) -> float:
        """Decibels from the quietest moments, where only noise is left, up to the vowels."""
        if len(self.samples) == 0:
            return 0.0
        quiet, loud = np.percentile(self.samples.reshape(-1, HOP).var(axis=1) + 1, [5, 90])
        return float(10 * np.log10(loud / quiet))


def _frames_between(start: float, end: float) -> slice:
    return slice(max(round(start * RATE / HOP), 0), max(round(end * RATE / HOP), 0))
