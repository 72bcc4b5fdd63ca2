"""The word check's front door: listen to one turn of a call, and judge it."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from enum import StrEnum

from compliance.engine.decoding.following import Follower
from compliance.engine.decoding.grammar import Token, competitor_grammar, is_objection
from compliance.engine.decoding.last_words import SPAN, LastWords
from compliance.engine.decoding.script import Script
from compliance.engine.decoding.second_pass import second_pass
from compliance.engine.scoring.classifiers import shipped_classifiers
from compliance.engine.scoring.combination import combine
from compliance.engine.scoring.features import reading_features
from compliance.engine.scoring.judging import Reading
from compliance.engine.scoring.remarks import has_unexplained_remark
from compliance.engine.scoring.sound import is_noise, sound_fault
from compliance.engine.statement import Part, Statement
from compliance.engine.turn_clock import TurnClock
from compliance.engine.verdict import Reason, Verdict
from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.vocabulary import Vocabulary
from speech.asr.acoustic_model import Frames, FrameScorer, shipped_model
from speech.asr.activity import is_speech
from speech.asr.decoder import PAUSE, Arc
from speech.asr.rescoring import Backlog, is_silent, shipped_rescorer
from speech.audio import Samples, chunks
from speech.word_model import WordModel

DEFAULT_MIN_SHARE = 0.6

_MISREADINGS = (Reason.STOPPED_EARLY, Reason.TOO_FEW_WORDS, Reason.TERM_MISSED)
_OTHER_TEXT_FIT = -4.0  # words that fit worse than this, on average, were picked out of another text


class Turn(StrEnum):
    WAITING = "waiting"  # no speech yet
    SPEAKING = "speaking"
    PAUSED = "paused"  # perhaps for good
    OVER = "over"


class Listener:
    """Decodes one turn while it is spoken. Whatever is fed after the turn is over goes unheard."""

    def __init__(
        self,
        statement: Statement,
        word_model: WordModel | None,
        min_share: float,
        misread: Reason | None = None,
    ) -> None:
        """`misread`, if given, is the one reason for every kind of misreading."""
        self._script = Script.of(statement)
        self._min_share, self._misread = min_share, misread
        self._model = shipped_model()
        self._classifiers = shipped_classifiers("rescorer" if word_model else "network")
        self._scorer = FrameScorer(self._model)
        self._backlog = Backlog(
            shipped_rescorer(word_model, statement.vocabulary.rescorer) if word_model else None
        )
        grammar = list(self._grammar())
        self._follower = Follower(self._model, self._script, grammar)
        self._last_words = LastWords(self._model, self._script.end, grammar)
        self._heard: list[Frames] = []
        self._decoded = 0  # of those; a silent turn needs no decoding
        self._clock = TurnClock(self._script)
        self._seems_finished = False  # the present pause follows what sounded like the last words
        self._judged: tuple[object, Verdict] | None = None  # the latest verdict, and what it rests on
        self._verdict: Verdict | None = None  # once the turn is over
        self._is_other_text = False
        self.patient = False  # true if only `finish` ends the turn
        self.length = 0  # of the turn so far, in samples

    @property
    def ended_in_a_pause(self) -> bool:
        """Of a turn that is over: false if the caller was still talking."""
        return self._clock.is_pausing

    def feed(self, samples: Samples) -> Turn:
        if self._verdict:
            return Turn.OVER
        self.length += len(samples)
        for block in self._scorer.feed(samples):
            self._hear(block)
            if self._clock.has_begun and not self.patient and (verdict := self._verdict_if_over()):
                self._verdict = verdict
                return Turn.OVER
        if not self._clock.has_begun:
            return Turn.WAITING
        return Turn.PAUSED if self._clock.has_fallen_silent or self._seems_finished else Turn.SPEAKING

    def provisional(self) -> Verdict | None:
        """In a pause after an acceptable answer, the verdict that stands unless the caller says more."""
        return self._verdict_so_far() if self._clock.is_answered else None

    def finish(self) -> Verdict:
        """End the turn, if it is not over yet, and give its verdict."""
        if not self._verdict:
            for block in self._scorer.flush():
                self._hear(block)
            self._catch_up(to_the_end=True)
            self._verdict = self._verdict_so_far()
        if self._verdict.reason in (Reason.REFUSAL, Reason.NEGATION) and is_noise(Frames.join(self._heard)):
            return replace(self._verdict, reason=Reason.TOO_NOISY)
        if self._verdict.reason not in _MISREADINGS:
            return self._verdict
        misreading = Reason.TOO_FEW_WORDS if self._is_other_text else self._verdict.reason
        reason = sound_fault(Frames.join(self._heard)) or self._misread or misreading
        return replace(self._verdict, reason=reason)

    def _grammar(self) -> Iterator[Arc[Token]]:
        return competitor_grammar(self._script)

    def _hear(self, block: Frames) -> None:
        self._backlog.add(block)
        self._clock.tick(block.speech)
        if not self._clock.has_fallen_silent:
            self._seems_finished = self._clock.is_answered = False
        if self._backlog.is_full:
            self._catch_up()

    def _catch_up(self, *, to_the_end: bool = False) -> None:
        self._heard.append(self._backlog.take(to_the_end=to_the_end))
        if self._clock.has_begun or is_speech(Frames.join(self._heard).speech).any():
            for frames in self._heard[self._decoded :]:
                if self._follower.has_begun or not is_silent(frames.speech):
                    self._follower.feed(frames.vectors)
                else:
                    self._follower.pass_over(len(frames.vectors))
            self._decoded = len(self._heard)
            self._clock.follow(self._follower.segments)

    def _verdict_if_over(self) -> Verdict | None:
        clock = self._clock
        if clock.has_fallen_silent and not self._seems_finished:
            self._look_for_the_end()
        if not (clock.has_just_paused or clock.has_run_out):
            return None
        self._catch_up()  # the decoder lags, so the reader may be further on than it seemed
        if clock.has_run_out:
            return self._verdict_so_far()
        objected = any(is_objection(segment.label) for segment in self._follower.segments[-3:])
        if not (clock.has_just_paused and (clock.at_end or objected)):
            return None
        verdict = self._verdict_so_far()
        has_finished = clock.at_end and verdict.reason is not Reason.STOPPED_EARLY
        return verdict if has_finished or verdict.reason is Reason.REFUSAL else None

    def _look_for_the_end(self) -> None:
        # The quick guess knows only English sounds, so in another language a long pause counts too.
        may_have_missed_it = self._clock.is_long_silent and not self._script.vocabulary.has_own_phones
        if may_have_missed_it or self._last_words.end(self._backlog.latest(SPAN)):
            before = copy(self._backlog), copy(self._clock), copy(self._follower), [*self._heard]
            decoded = self._decoded
            self._catch_up(to_the_end=True)
            self._seems_finished = self._follower.is_in_a_pause  # or else a word may be trailing off
            if not self._clock.at_end:  # these frames will be heard better with the words that follow
                self._backlog, self._clock, self._follower, self._heard = before
                self._decoded = decoded
            elif self._seems_finished:
                self._clock.is_answered = self._verdict_so_far().accepted

    def _verdict_so_far(self) -> Verdict:
        """A pause that has only grown longer leaves the verdict as it was."""
        sounds = [segment for segment in self._follower.segments if segment.phones != PAUSE]
        grounds = sounds, is_speech(Frames.join(self._heard).speech).sum()
        if not self._judged or self._judged[0] != grounds:
            self._judged = grounds, self._judge()
        return self._judged[1]

    def _judge(self) -> Verdict:
        frames = Frames.join(self._heard)
        spoke = is_speech(frames.speech).any()
        paths = second_pass(
            self._script, self._model, frames.vectors, self._follower.segments if spoke else []
        )
        combined = combine(self._script, paths, self._classifiers)
        verdict = Reading(self._script, combined.path, self._classifiers).verdict(self._min_share)
        self._is_other_text = (
            verdict.reason is Reason.STOPPED_EARLY
            and reading_features(self._script, combined.path)["fit"] < _OTHER_TEXT_FIT
        )
        if not spoke:
            return replace(verdict, reason=Reason.NO_SPEECH)
        if combined.doubtful or has_unexplained_remark(frames, paths):
            return replace(verdict, may_have_objected=True)
        return verdict


def listen_for_statement(
    statement: Statement, min_share: float = DEFAULT_MIN_SHARE, *, word_model: WordModel | None = None
) -> Listener:
    """`min_share` of the content words must be heard, and every term."""
    return Listener(statement, word_model, min_share)


def listen_for_term(term: Statement, *, word_model: WordModel | None = None) -> Listener:
    """For asking again for one missed term, as `Statement.term` gives it."""
    return Listener(term, word_model, 1, Reason.TERM_MISSED)


def listen_for_digits(
    digits: str, vocabulary: Vocabulary, *, word_model: WordModel | None = None
) -> Listener:
    if not (digits.isascii() and digits.isdigit()):
        raise ValueError(f"{digits!r} is not a string of digits.")
    names = (vocabulary.digits[int(digit)] for digit in digits)
    said = ((name, *vocabulary.other_digits.get(name, ())) for name in names)
    parts = (Part(tuple((word,) for word in words), term=0) for words in said)
    return Listener(Statement(tuple(parts), vocabulary), word_model, 1, Reason.WRONG_DIGITS)


def listen_for_refusal(
    digits: str, vocabulary: Vocabulary, *, word_model: WordModel | None = None
) -> Listener:
    """For a caller who is keying these digits, and may say them too. No pause ends the turn."""
    listener = listen_for_digits(digits, vocabulary, word_model=word_model)
    listener.patient = True
    return listener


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


def warm_up(word_model: WordModel | None) -> None:
    """Load the models, so that a process's first caller does not wait for them."""
    listen_for_digits("0", ENGLISH, word_model=word_model).finish()
