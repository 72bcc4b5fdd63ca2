"""What is heard before the statement is looked at: Whisper's words, timed by the phone model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from languages.vocabulary import Vocabulary
from speech.asr.acoustic_model import FRAME_RATE, Frames, Phones, shipped_model
from speech.asr.activity import near_speech
from speech.asr.forced_alignment import force_align
from speech.asr.rescoring import rescored, shipped_rescorer
from speech.audio import Floats, Samples
from speech.neural.open_recogniser import Encoding, OpenRecogniser, OpenWord, open_recogniser
from speech.word_model import OpenModel, WordModel

_LONGEST = 16 * FRAME_RATE  # frames of speech in a window. Time and memory grow faster than its length
_PAUSE = 11  # frames over which the quietest place to cut is sought
_UNEXPLAINED = -7.0  # the fit of a second of speech that the words do not account for


@dataclass(frozen=True)
class HeardWord:
    open: OpenWord
    phones: Phones
    frames: range

    @property
    def text(self) -> str:
        return self.open.text


@dataclass(frozen=True)
class Window:
    """A stretch that Whisper hears at once."""

    frames: range
    encoding: Encoding
    words: list[HeardWord]
    scores: Floats


@dataclass(frozen=True)
class Transcription:
    recogniser: OpenRecogniser
    vocabulary: Vocabulary
    frames: Frames  # without the long pauses, as are all frame numbers here
    seconds: Floats  # (frames,) where each lies in the recording
    windows: list[Window]
    words: list[HeardWord]
    scores: Floats  # (frames,) how well the words fit

    def times(self, frames: range) -> tuple[float, float]:
        start, last = self.seconds[[frames.start, max(frames.start, frames.stop - 1)]]
        return round(float(start), 2), round(float(last) + 1 / FRAME_RATE, 2)


def transcribe(
    samples: Samples, vocabulary: Vocabulary, open_model: OpenModel, word_model: WordModel | None
) -> Transcription:
    recogniser = open_recogniser(open_model)
    rescorer = shipped_rescorer(word_model, vocabulary.rescorer) if word_model else None
    whole = rescored(shipped_model(), rescorer, samples)
    kept = np.flatnonzero(near_speech(whole.speech))
    frames = Frames(whole.vectors[kept], whole.speech[kept], whole.samples[kept])
    windows = [
        window for span in _cut(frames.speech) for window in _hear(recogniser, vocabulary, frames, span)
    ]
    return Transcription(
        recogniser,
        vocabulary,
        frames,
        seconds=np.append(kept, len(whole.speech)) / FRAME_RATE,
        windows=windows,
        words=[word for window in windows for word in window.words],
        scores=np.concatenate([np.zeros(0, np.float32), *(window.scores for window in windows)]),
    )


def _cut(speech: Floats) -> Iterator[range]:
    start = 0
    while len(speech) - start > _LONGEST:
        latest = min(start + _LONGEST, len(speech) - _LONGEST // 4)
        yield range(start, start := _likeliest_pause(speech, range(start + _LONGEST // 2, latest)))
    if start < len(speech):
        yield range(start, len(speech))


def _likeliest_pause(speech: Floats, within: range) -> int:
    return within[ndimage.uniform_filter1d(speech[within], _PAUSE).argmin()]


def _hear(recogniser: OpenRecogniser, vocabulary: Vocabulary, frames: Frames, span: range) -> list[Window]:
    """Whisper may skip a sentence, or invent one. Then the sound does not fit, and it hears each half."""
    encoding = recogniser.encode(frames.samples[span].ravel(), vocabulary.dictation)
    words, scores = _timed(recogniser.transcribe(encoding), vocabulary, frames.vectors[span], span.start)
    misfit = ndimage.uniform_filter1d(scores * frames.speech[span], FRAME_RATE)
    if misfit.min() > _UNEXPLAINED or len(span) < _LONGEST // 3:
        return [Window(span, encoding, words, scores)]
    middle = _likeliest_pause(frames.speech, span[len(span) // 4 : -len(span) // 4])
    return [
        *_hear(recogniser, vocabulary, frames, range(span.start, middle)),
        *_hear(recogniser, vocabulary, frames, range(middle, span.stop)),
    ]


def _timed(
    words: list[OpenWord], vocabulary: Vocabulary, vectors: Floats, offset: int
) -> tuple[list[HeardWord], Floats]:
    # Where Whisper repeats itself, it writes more than there is time to say.
    while not (
        alignment := force_align(shipped_model(), vectors, [vocabulary.sounds(w.text) for w in words])
    ):
        words = words[: len(words) * 9 // 10]
    return [
        HeardWord(word, phones, range(offset + frames.start, offset + frames.stop))
        for word, (phones, frames) in zip(words, alignment.words, strict=True)
    ], alignment.scores
