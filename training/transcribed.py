"""A corpus's recordings with their transcripts, which can be cut and joined at words."""

from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from sayso.evaluation.voices import transcribe
from speech.audio import RATE, Samples, seconds
from speech.corpus import Corpus, Row
from speech.transcript import Transcript, Word
from speech.word_model import WordModel


@dataclass(frozen=True, eq=False)
class Recording:
    labels: Row
    samples: Samples
    transcript: Transcript

    @property
    def speaker(self) -> str:
        return self.labels["speaker"]

    @property
    def speech(self) -> tuple[Samples, Transcript]:
        return self.samples, self.transcript

    def resembles(self, other: "Recording") -> bool:
        """Whether the other is a stranger of the same gender and accent."""
        alike = all(self.labels[label] == other.labels[label] for label in ("gender", "source"))
        return alike and self.speaker != other.speaker

    def is_another_of(self, other: "Recording") -> bool:
        return self.speaker == other.speaker and self is not other

    def words(self, start: int, end: int | None = None) -> "Recording":
        """Only these of its words."""
        words = self.transcript.words[start:end]
        first, last = (words[0].start, words[-1].end) if words else (0, 0)
        samples = self.samples[round(first * RATE) : round(last * RATE)]
        return Recording(self.labels, samples, Transcript(tuple(_delayed(word, -first) for word in words)))

    def few_words(self, rng: np.random.Generator, shortest: float = 0.8, longest: float = 1.6) -> "Recording":
        """A run of words of about so many seconds: by default, as long as four digits."""
        start = int(rng.integers(max(len(self.transcript.words) - 6, 1)))
        spoken = np.cumsum([word.end - word.start for word in self.transcript.words[start:]])
        return self.words(start, start + int(np.searchsorted(spoken, rng.uniform(shortest, longest))) + 1)

    def followed_by(self, other: "Recording") -> "Recording":
        """With the other brought to the same level."""
        gain = self.samples.std() / other.samples.std()
        samples = np.concatenate([self.samples, (gain * other.samples).clip(-32767, 32767).astype(np.int16)])
        later = (_delayed(word, seconds(self.samples)) for word in other.transcript.words)
        return Recording(self.labels, samples, Transcript((*self.transcript.words, *later)))


def _delayed(word: Word, delay: float) -> Word:
    phones = tuple(replace(phone, start=phone.start + delay, end=phone.end + delay) for phone in word.phones)
    return replace(word, start=word.start + delay, end=word.end + delay, phones=phones)


def read_recordings(corpus: Corpus, word_model: WordModel | None = None) -> list[Recording]:
    return [
        Recording(row, samples := corpus.samples(name), transcribe(samples, row["text"], word_model))
        for name, row in tqdm(corpus.recordings.items(), desc="Transcripts")
    ]
