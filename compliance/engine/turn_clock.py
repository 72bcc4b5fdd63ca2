"""Times a turn: how long the caller has been silent, and how long since the statement last advanced."""

import math

import numpy as np

from compliance.engine.decoding.grammar import Token
from compliance.engine.decoding.script import Script, Slot
from speech.asr.acoustic_model import BLOCK, FRAME_RATE
from speech.asr.activity import is_speech
from speech.asr.decoder import Segment
from speech.audio import Floats

WAIT_TO_ANSWER = 0.16  # seconds of silence after the last word, before the next prompt may begin
LONG_SILENCE = 0.4  # longer than most pauses between phrases
# Seconds. A turn is over after this much silence:
WAIT_AFTER_LAST_WORD = 1.1  # long enough for a "no" that takes it back
WAIT_ONCE_ANSWERED = 1.35  # under the next prompt, where a longer one costs the caller nothing
WAIT_MIDWAY = 4.0  # long enough to find the place
# A television never falls silent, so a turn is also over this long after the statement last advanced:
TALK_AFTER_LAST_WORD = 4.0
TALK_MIDWAY = 10.0


class TurnClock:
    def __init__(self, script: Script) -> None:
        self._end = script.end
        self._recent: Floats = np.zeros(0)
        self._now = self._last_speech = 0  # frames
        self._stalls_at = math.inf
        self.at_end = False  # whether the last word has been read
        self.is_answered = False  # whether this pause has brought a provisional verdict

    def tick(self, speech: Floats) -> None:
        """Another block has passed, with these chances of speech."""
        self._recent = np.concatenate([self._recent[-BLOCK:], speech])
        self._now += BLOCK
        if len(spoken := np.flatnonzero(is_speech(self._recent))):
            if not self.has_begun:
                self._stalls_at = self._now + TALK_MIDWAY * FRAME_RATE
            self._last_speech = self._now - len(self._recent) + int(spoken[-1]) + 1

    def follow(self, segments: list[Segment[Token]]) -> None:
        if read := [(each.label, each.end) for each in segments if isinstance(each.label, Slot)]:
            last, ended = read[-1]
            # A stray match with the last word, early on, must not hurry a slow reader.
            self.at_end = 2 * len(read) > self._end and last.target == self._end
            self._stalls_at = ended + (TALK_AFTER_LAST_WORD if self.at_end else TALK_MIDWAY) * FRAME_RATE
            if self.at_end and self.has_begun:  # a last word can trail off too softly to count as speech
                self._last_speech = max(self._last_speech, ended)

    @property
    def has_begun(self) -> bool:
        return self._last_speech > 0

    @property
    def has_fallen_silent(self) -> bool:
        return self._now - self._last_speech >= WAIT_TO_ANSWER * FRAME_RATE

    @property
    def is_long_silent(self) -> bool:
        return self._now - self._last_speech >= LONG_SILENCE * FRAME_RATE

    @property
    def is_pausing(self) -> bool:
        return self._overtime >= 0

    @property
    def has_just_paused(self) -> bool:
        return 0 <= self._overtime < BLOCK

    @property
    def _overtime(self) -> float:
        wait = WAIT_ONCE_ANSWERED if self.is_answered else WAIT_AFTER_LAST_WORD
        return self._now - self._last_speech - wait * FRAME_RATE

    @property
    def has_run_out(self) -> bool:
        return self._now >= min(self._last_speech + WAIT_MIDWAY * FRAME_RATE, self._stalls_at)
