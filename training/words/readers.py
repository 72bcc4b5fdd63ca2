"""Real speakers' recordings, with the time of each word, so that new turns can be cut from them."""

from dataclasses import dataclass
from functools import cached_property

from compliance.engine.statement import Statement
from compliance.statements import parse_spoken
from languages.en.vocabulary import VOCABULARY as ENGLISH
from speech.asr.acoustic_model import FRAME_RATE, score_recording, shipped_model
from speech.asr.pronunciation import is_known
from speech.audio import RATE, Samples
from speech.corpus import Corpus
from training.acoustic.labels import force


@dataclass(frozen=True)
class Reader:
    samples: Samples
    words: list[str]
    speaker: str
    source: str

    def statement(self, *terms: int) -> Statement:
        """What was said, with the words at these places as terms."""
        return parse_spoken(" ".join(f"[{w}]" if n in terms else w for n, w in enumerate(self.words)))

    def cut(self, first: int, last: int) -> Samples:
        """From one word to another, with up to 0.2 s of any pause on either side."""
        return self.samples[self.bounds[first][0] : self.bounds[last][1]]

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """Forced alignment, so that words which the check would miss are cut out like any others."""
        model = shipped_model()
        segments = force(model, score_recording(model, self.samples).vectors, self.words)
        spans = [(s.start, s.end) for s in segments if s.label is not None]
        frames = len(self.samples) * FRAME_RATE // RATE
        spans = [(0, 0), *spans, *[(frames, frames)] * (len(self.words) + 1 - len(spans))]
        margin, size = FRAME_RATE // 5, RATE // FRAME_RATE
        return [
            (max(before[1], start - margin) * size, min(after[0], end + margin) * size)
            for before, (start, end), after in zip(spans, spans[1:], spans[2:], strict=False)
        ]


def load_readers(corpus: Corpus, every: int = 1) -> list[Reader]:
    return [
        Reader(corpus.samples(name), row["text"].split(), row["speaker"], row.get("source", ""))
        for name, row in list(corpus.recordings.items())[::every]
    ]


def could_be_term(word: str) -> bool:
    return len(word) > 3 and ENGLISH.is_content(word) and is_known(word)
