"""The word check's front door: listen to one turn of a call, and judge it."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from compliance.engine.cues import Dispute
from compliance.engine.grammar import Intruder, wary
from compliance.engine.hearing import dispute, has_doubtful_objection, settle
from compliance.engine.judging import Reading
from compliance.engine.remarks import has_unexplained_remark
from compliance.engine.script import Script, Slot
from compliance.engine.sound import sound_fault
from compliance.engine.statement import Part, Statement
from compliance.engine.verdict import Reason, Verdict
from speech.acoustic_model import BLOCK, FRAME_RATE, Frames, FrameScorer, shipped_model
from speech.activity import is_speech
from speech.audio import Samples, chunks
from speech.decoder import Decoder

DEFAULT_MIN_SHARE = 0.6

# Seconds. A turn is over after this much silence:
WAIT_AFTER_LAST_WORD = 1.1  # long enough for a "no" that takes it back
WAIT_MIDWAY = 4.0  # long enough to find the place
# A television never falls silent, so a turn is also over this long after the statement last advanced:
TALK_AFTER_LAST_WORD = 4.0
TALK_MIDWAY = 10.0

_DIGITS = ("zero oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MISREADINGS = (Reason.STOPPED_EARLY, Reason.TOO_FEW_WORDS, Reason.TERM_MISSED)


class Turn(StrEnum):
    WAITING = "waiting"  # no speech yet
    SPEAKING = "speaking"
    OVER = "over"


class Listener:
    """Decodes one turn while it is spoken. Whatever is fed after the turn is over goes unheard."""

    def __init__(self, statement: Statement, min_share: float, misread: Reason | None = None) -> None:
        """`misread`, if given, is the one reason for every kind of misreading."""
        self._script = Script.of(statement)
        self._min_share, self._misread = min_share, misread
        self._model = shipped_model()
        self._scorer = FrameScorer(self._model)
        self._decoder = Decoder(self._model, wary(self._script))
        self._blocks: list[Frames] = []
        self.patient = False  # true if only `finish` ends the turn
        self._turn = Turn.WAITING
        self._began = self._last_speech = 0  # frames

    def feed(self, samples: Samples) -> Turn:
        if self._turn is not Turn.OVER:
            for block in self._scorer.feed(samples):
                self._decode(block)
                if self._turn is Turn.SPEAKING and not self.patient and self._is_over():
                    self._turn = Turn.OVER
                    return self._turn
        return self._turn

    def finish(self) -> Verdict:
        """End the turn, if it is not over yet, and judge it."""
        if self._turn is not Turn.OVER:
            for block in self._scorer.flush():
                self._decode(block)
            self._turn = Turn.OVER
        frames = Frames.join(self._blocks)
        paths = self._paths(frames)
        verdict = Reading(self._script, settle(self._script, paths)).verdict(self._min_share)
        if not self._last_speech:
            return replace(verdict, reason=Reason.NO_SPEECH)
        if has_doubtful_objection(paths) or has_unexplained_remark(frames, paths):
            verdict = replace(verdict, may_have_objected=True)
        if verdict.reason in _MISREADINGS:
            return replace(verdict, reason=sound_fault(frames) or self._misread or verdict.reason)
        return verdict

    def _decode(self, block: Frames) -> None:
        self._blocks.append(block)
        self._decoder.feed(block.vectors)
        recent = np.concatenate([block.speech for block in self._blocks[-2:]])
        if len(speech := np.flatnonzero(is_speech(recent))):
            self._last_speech = len(self._blocks) * BLOCK - len(recent) + int(speech[-1]) + 1
            if self._turn is Turn.WAITING:
                self._turn, self._began = Turn.SPEAKING, self._last_speech

    def _is_over(self) -> bool:
        now = len(self._blocks) * BLOCK
        quiet = (now - self._last_speech) / FRAME_RATE
        just_paused = 0 <= quiet - WAIT_AFTER_LAST_WORD < BLOCK / FRAME_RATE
        if quiet >= WAIT_MIDWAY:
            return True
        if not just_paused and len(self._blocks) % 4:
            return False
        segments = self._decoder.segments()
        read = [(segment.label, segment.end) for segment in segments if isinstance(segment.label, Slot)]
        # A stray match with the last word, early on, must not hurry a slow reader.
        at_end = 2 * len(read) > self._script.end and read[-1][0].target == self._script.end
        stalled = (now - (read[-1][1] if read else self._began)) / FRAME_RATE
        if stalled >= (TALK_AFTER_LAST_WORD if at_end else TALK_MIDWAY):
            return True
        if not just_paused or at_end:
            return just_paused
        if not any(isinstance(segment.label, Intruder) for segment in segments[-3:]):
            return False
        return Reading(self._script, settle(self._script, self._paths(Frames.join(self._blocks)))).refused()

    def _paths(self, frames: Frames) -> Dispute:
        segments = self._decoder.segments() if self._last_speech else []
        return dispute(self._script, self._model, frames.vectors, segments)


def listen_for_statement(statement: Statement, min_share: float = DEFAULT_MIN_SHARE) -> Listener:
    """`min_share` of the content words must be heard, and every term."""
    return Listener(statement, min_share)


def listen_for_term(term: Statement) -> Listener:
    """For asking again for one missed term, as `Statement.term` gives it."""
    return Listener(term, 1, Reason.TERM_MISSED)


def listen_for_digits(digits: str) -> Listener:
    if not (digits.isascii() and digits.isdigit()):
        raise ValueError(f"{digits!r} is not a string of digits.")
    parts = (Part(tuple((word,) for word in _DIGITS[int(digit)].split()), term=0) for digit in digits)
    return Listener(Statement(tuple(parts)), 1, Reason.WRONG_DIGITS)


def judge(listener: Listener, samples: Samples) -> Verdict:
    """Judge a recording as a call would: what follows the end of the turn goes unheard."""
    for chunk in chunks(samples):
        if listener.feed(chunk) is Turn.OVER:
            break
    return listener.finish()


def judge_whole(listener: Listener, samples: Samples) -> Verdict:
    """Judge all of a recording that was made elsewhere, where no pause ended the speaker's turn."""
    listener.patient = True
    return judge(listener, samples)


def warm_up() -> None:
    """Load the models, so that a process's first caller does not wait for them."""
    listen_for_digits("0").finish()
