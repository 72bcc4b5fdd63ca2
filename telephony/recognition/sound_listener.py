"""Listeners for turns that no recogniser reads. They run in a recogniser process, and import no Django."""

import numpy as np

from compliance.engine.listening import Turn
from compliance.engine.verdict import Reason, Verdict
from speech import audio
from speech.asr.acoustic_model import FRAME_RATE, FrameScorer, shipped_model
from speech.asr.activity import is_speech
from speech.asr.phone_guessing import guess_transcript
from speech.transcript import Transcript
from verification.engine.analysis import Analysis
from verification.engine.text_dependent.registry import EngineChoice
from verification.engine.text_dependent.turn import LONGEST

# Seconds of silence that end a turn.
WAIT_AT_END = 1.2
WAIT_MIDWAY = 2.5  # while less than half of the speech expected has come
WAIT_TO_ANSWER = 0.5  # before the next prompt may begin: only the silence shows that a word was the last

SHORT_ANSWER = 2.0  # seconds of speech. In a longer one, people pause to think.


class _PauseListener:
    """Ends the turn at a pause."""

    longest: float  # seconds from the first word

    def __init__(self, expected_seconds: float) -> None:
        self._expected = expected_seconds
        self._scorer = FrameScorer(shipped_model())
        self._samples, self._chances = [audio.silence(0)], np.zeros(0)

    def feed(self, samples: audio.Samples) -> Turn:
        self._samples.append(samples)
        self._chances = np.concatenate(
            [self._chances, *(block.speech for block in self._scorer.feed(samples))]
        )
        spoken = np.flatnonzero(is_speech(self._chances)) / FRAME_RATE
        if not len(spoken):
            return Turn.WAITING
        now = len(self._chances) / FRAME_RATE
        wait = WAIT_AT_END if len(spoken) / FRAME_RATE >= self._expected / 2 else WAIT_MIDWAY
        if now - spoken[-1] >= wait or now - spoken[0] >= self.longest:
            return Turn.OVER
        return Turn.PAUSED if now - spoken[-1] >= WAIT_TO_ANSWER else Turn.SPEAKING


class SpeechListener(_PauseListener):
    """Accepts any speech."""

    longest = 30

    def provisional(self) -> Verdict | None:
        spoken = is_speech(self._chances).sum() / FRAME_RATE
        is_complete = self._expected <= SHORT_ANSWER and spoken >= 0.7 * self._expected
        return Verdict(Reason.ACCEPTED, Transcript()) if is_complete else None

    def finish(self) -> Verdict:
        samples = np.concatenate(self._samples)
        if not is_speech(self._chances).any():
            return Verdict(Reason.NO_SPEECH, Transcript())
        return Verdict(Reason.ACCEPTED, guess_transcript(samples))


class SoundListener(_PauseListener):
    """Measures the voice."""

    longest = LONGEST

    def __init__(self, choice: EngineChoice, expected_seconds: float) -> None:
        super().__init__(expected_seconds)
        self._engine = choice.load()

    def provisional(self) -> None:
        """Judging a voice counts a try, so it is done only once."""

    def finish(self) -> Analysis:
        return self._engine.analyse(np.concatenate(self._samples))
