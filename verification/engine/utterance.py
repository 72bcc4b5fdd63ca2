"""A recording made ready for the methods: where its speech is, and its signal-to-noise ratio."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from speech.asr.activity import speech_spans
from speech.audio import RATE, Samples
from speech.transcript import Transcript

HOP = 80  # samples from one frame to the next, in every front end
MAX_SPEECH = 60.0  # seconds; more tells nothing new, and costs time and memory
_WORD_MARGIN = 0.06  # seconds
_UNEXPLAINED = 0.03  # loud frames outside the words, as a share of those inside, that suggest unheard speech


@dataclass(frozen=True, eq=False)
class Utterance:
    """Speech only: the pauses are cut out, and frame t starts at sample t * HOP of what is left."""

    samples: Samples
    phones: NDArray[np.str_]  # (frames,) the phone heard in each frame, or "" for none

    @classmethod
    def of(cls, samples: Samples, transcript: Transcript | None) -> "Utterance":
        """All of the speech. Where the transcript accounts for the sound, its word times are enough."""
        frames, transcript = _frames(samples), transcript or Transcript()
        spoken, power = _in_words(transcript, len(frames)), frames.var(axis=1)
        if (
            not spoken.any()
            or (power[~spoken] > np.median(power[spoken])).sum() > _UNEXPLAINED * spoken.sum()
        ):
            for start, end in speech_spans(samples):
                spoken[_frames_between(start, end)] = True
        return cls._keeping(spoken, frames, transcript)

    @classmethod
    def of_words(cls, samples: Samples, transcript: Transcript) -> "Utterance":
        """Only the transcript's words, whatever else was said."""
        frames = _frames(samples)
        return cls._keeping(_in_words(transcript, len(frames)), frames, transcript)

    @classmethod
    def joined(cls, parts: list["Utterance"]) -> "Utterance":
        return cls(
            np.concatenate([each.samples for each in parts]), np.concatenate([each.phones for each in parts])
        )

    @classmethod
    def _keeping(cls, spoken: NDArray[np.bool_], frames: Samples, transcript: Transcript) -> "Utterance":
        phones = np.full(len(frames), "", "U5")
        for word in transcript.words:
            for phone in word.phones:
                phones[_frames_between(phone.start, phone.end)] = phone.name
        # Some codecs replace pauses with digital silence, which no model has heard.
        kept = np.flatnonzero(spoken & (frames.std(axis=1) > 0))[_frames_between(0, MAX_SPEECH)]
        return cls(frames[kept].ravel(), phones[kept])

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @cached_property
    def snr(self) -> float:
        """Decibels from the quietest moments, where only noise is left, up to the vowels."""
        if len(self.samples) == 0:
            return 0.0
        quiet, loud = np.percentile(_frames(self.samples).var(axis=1) + 1, [5, 90])
        return float(10 * np.log10(loud / quiet))


def _frames(samples: Samples) -> Samples:
    return samples[: len(samples) // HOP * HOP].reshape(-1, HOP)


def _in_words(transcript: Transcript, frames: int) -> NDArray[np.bool_]:
    spoken = np.zeros(frames, bool)
    for word in transcript.words:
        spoken[_frames_between(word.start - _WORD_MARGIN, word.end + _WORD_MARGIN)] = True
    return spoken


def _frames_between(start: float, end: float) -> slice:
    return slice(max(round(start * RATE / HOP), 0), max(round(end * RATE / HOP), 0))
