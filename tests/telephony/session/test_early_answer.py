"""The next prompt begins as the last word ends, and the turn is heard out under it. Time is only audio."""

from dataclasses import dataclass

import numpy as np
import pytest

from compliance.engine.verdict import Reason
from compliance.statements import parse_statement
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo.cast import MISREADING, TENANCY, WRONG_PAGE
from speech import audio
from speech.lines import simulate_line
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from telephony.dialogue.actions import DrawDigits, Listen, Say
from telephony.prompts import Prompt, Recorded, digit_words, render
from telephony.recognition.matchers import (
    AnswerMatcher,
    BargeIn,
    DigitsMatcher,
    OpenAnswerMatcher,
    StatementMatcher,
)
from telephony.session.call_recorder import CallRecorder
from telephony.session.line import Audio
from tests.telephony.recorded_line import RecordedLine, converse, hear, real_word

STATEMENT = Listen((Prompt.ASK_STATEMENT,), StatementMatcher(parse_statement(TENANCY.text)))
DIGITS = Listen((Prompt.ASK_DIGITS, *digit_words("2475")), DigitsMatcher("2475"))
NEXT = (Prompt.ASK_DIGITS, *digit_words("2475"))


@dataclass
class Playing:
    at: float
    sound: audio.Samples
    stopped: bool = False


class WatchedLine(RecordedLine):
    """It notes what is played, and sends back an echo of every prompt from a given one on."""

    def __init__(self, *sounds, echo=None, echo_from=0):
        super().__init__(*sounds)
        self.played, self.samples, self.echo, self.echo_from = [], 0, echo, echo_from
        self.coming = np.zeros(60 * audio.RATE, np.int16)

    async def receive(self):
        if not isinstance(event := await super().receive(), Audio):
            return event
        start, self.samples = self.samples, self.samples + len(event.samples)
        return Audio(event.samples + self.coming[start : self.samples])

    async def play(self, samples, caption, wants_keys):
        self.played.append(Playing(self.samples / audio.RATE, samples))
        self.send_back(samples)
        await super().play(samples, caption, wants_keys)

    async def stop_playing(self):
        last = self.played[-1]
        last.stopped = True
        self.send_back(last.sound[: self.samples - round(last.at * audio.RATE)])
        await super().stop_playing()

    def send_back(self, sound):
        if self.echo and len(self.played) > self.echo_from:
            start, echo = round(self.played[-1].at * audio.RATE), self.echo(sound)
            self.coming[start:] = 0
            self.coming[start : start + len(echo)] = echo

    def times_of(self, *clips):
        return [each.at for each in self.played if np.array_equal(each.sound, render(clips))]


def plain_echo(sound):
    return np.concatenate([audio.silence(0.1), sound // 3])


def coded_echo(sound):
    return simulate_line(np.concatenate([audio.silence(0.3), sound]), np.random.default_rng(0)) // 8


def without_silence(samples):
    loud = np.flatnonzero(abs(samples) > 500)
    return samples[loud[0] : loud[-1]]


def answer_to(turn):
    """With the silence before it, in which the prompt is played."""
    said = (
        TENANCY.samples() if turn is STATEMENT else digits_from(VOICES_FOLDER / "john")(digit_words("2475"))
    )
    return np.concatenate([audio.silence(audio.seconds(render(turn.clips)) + 1), without_silence(said)])


@pytest.fixture
def no(statement_corpus):
    return without_silence(real_word(statement_corpus, "no"))


def then_the_next_prompt(turn):
    def dialogue():
        reply = yield from turn
        yield from Say(NEXT if reply.verdict.accepted else (Prompt.OFFER_DECLINE,))
        return reply

    return dialogue


@pytest.mark.parametrize("turn", [STATEMENT, DIGITS], ids=["statement", "digits"])
def test_the_next_prompt_begins_soon_after_the_last_word_and_is_played_once_and_whole(turn):
    line = WatchedLine(answer_to(turn))
    reply = converse(line, then_the_next_prompt(turn))

    assert reply.verdict.accepted
    [_, following] = line.played
    assert 0.2 < following.at - audio.seconds(answer_to(turn)) < 0.75
    assert not following.stopped


@pytest.mark.parametrize("adds_more", [False, True])
def test_a_yes_is_answered_early_but_is_none_if_more_follows(statement_corpus, adds_more):
    said = np.concatenate([audio.silence(3), without_silence(real_word(statement_corpus, "yes"))])
    more = without_silence(WRONG_PAGE.samples())[: adds_more * audio.RATE]
    line = WatchedLine(said, audio.silence(0.8), more)
    turn = Listen(STATEMENT.clips, AnswerMatcher("Do you?", ENGLISH, accepts_no=False))
    reply = converse(line, then_the_next_prompt(turn))

    assert line.times_of(*NEXT)[0] < audio.seconds(said) + 0.8
    assert reply.verdict.accepted is not adds_more


@pytest.mark.parametrize(("expected_seconds", "is_early"), [(1, True), (6, False)])
def test_an_answer_in_the_callers_own_words_is_answered_early_only_if_it_is_short(expected_seconds, is_early):
    line = WatchedLine(answer_to(STATEMENT))
    converse(line, then_the_next_prompt(Listen(STATEMENT.clips, OpenAnswerMatcher("Who?", expected_seconds))))

    assert (line.times_of(*NEXT)[0] < audio.seconds(answer_to(STATEMENT)) + 1.1) is is_early


@pytest.mark.parametrize("echo", [None, plain_echo, coded_echo])
def test_a_late_no_stops_the_next_prompt_and_takes_the_reading_back(no, echo):
    line = WatchedLine(answer_to(STATEMENT), audio.silence(0.9), no, echo=echo, echo_from=1)
    reply = converse(line, then_the_next_prompt(STATEMENT))

    assert reply.verdict.reason is Reason.REFUSAL
    assert line.played[1].stopped
    assert line.times_of(Prompt.OFFER_DECLINE)


def test_after_the_last_turn_the_caller_is_only_thanked_and_can_still_refuse(no):
    line = WatchedLine(answer_to(DIGITS), audio.silence(1), no)

    assert hear(line, DIGITS).verdict.reason is Reason.REFUSAL
    assert line.times_of(Prompt.THANK_YOU)[0] < audio.seconds(answer_to(DIGITS)) + 1


def test_what_is_added_under_the_next_prompt_is_kept_and_the_prompt_is_then_played_whole():
    added = without_silence(WRONG_PAGE.samples())[: 2 * audio.RATE]
    line = WatchedLine(answer_to(STATEMENT), audio.silence(0.8), added)
    reply = converse(line, then_the_next_prompt(STATEMENT))

    assert added.tobytes() in reply.samples.tobytes()
    assert line.played[1].stopped
    assert not line.played[2].stopped


@pytest.mark.parametrize("echo", [plain_echo, coded_echo])
def test_an_echo_that_begins_with_the_next_prompt_neither_refuses_nor_stays_in_the_turn(no, echo):
    def dialogue():
        reply = yield from STATEMENT
        yield from Say((Recorded("no", no), *NEXT))
        return reply

    reply = converse(WatchedLine(answer_to(STATEMENT), echo=echo, echo_from=1), dialogue)

    assert reply.verdict.accepted
    assert not reply.verdict.may_have_objected
    assert abs(reply.samples[len(answer_to(STATEMENT)) :]).max() < 100


def test_the_echo_of_a_no_in_a_phrase_to_repeat_is_no_refusal(no):
    turn = Listen((Recorded("no", np.pad(no, audio.RATE // 2)), *DIGITS.clips), DIGITS.matcher)

    assert hear(WatchedLine(answer_to(turn), echo=plain_echo), turn).verdict.accepted


class DigitsAfterThePrompt(DigitsMatcher):
    barge_in = BargeIn.NOTHING


def test_a_slow_echo_of_the_answer_in_a_question_does_not_answer_it():
    line = WatchedLine(echo=lambda sound: np.concatenate([audio.silence(1.9), sound // 3]))
    question = (Prompt.ASK_DIGITS, Recorded("2475", answer_to(DIGITS)[-2 * audio.RATE :]))

    assert hear(line, Listen(question, DigitsAfterThePrompt("2475"))).is_silent


def test_a_line_that_is_known_to_echo_is_not_answered_early():
    line = WatchedLine(answer_to(STATEMENT), echo=coded_echo)
    converse(line, then_the_next_prompt(STATEMENT))

    assert line.times_of(*NEXT)[0] > audio.seconds(answer_to(STATEMENT)) + 1.1


def test_a_misreading_is_not_answered_early():
    line = WatchedLine(audio.silence(3), MISREADING.samples())
    converse(line, then_the_next_prompt(STATEMENT))

    assert not line.times_of(*NEXT)


def test_digits_that_were_begun_early_are_those_that_are_expected():
    def dialogue():
        yield from STATEMENT
        digits = yield from DrawDigits()
        yield from Say((Prompt.ASK_DIGITS, *digit_words(digits)))
        return digits

    line = WatchedLine(answer_to(STATEMENT))
    digits = converse(line, dialogue)

    assert line.times_of(Prompt.ASK_DIGITS, *digit_words(digits)) == [line.played[1].at]


def test_a_step_is_not_timed_from_the_next_prompt_that_has_the_same_text():
    recorder = CallRecorder()
    for _ in range(2):
        recorder.play(NEXT)
        recorder.take(Audio(audio.silence(5)))

    assert recorder.since_playing(Prompt.ASK_DIGITS.value, next_has_begun=True) == (0, 10)


class DigitsOrKey(DigitsMatcher):
    keys = "12"


def test_a_matchers_key_answers_instead_of_speech_unless_it_is_a_stray():
    line = WatchedLine("1", audio.silence(2), "32")

    assert hear(line, Listen(DIGITS.clips, DigitsOrKey("2475"))) == "2"
