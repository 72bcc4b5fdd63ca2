"""Turns on a line that sends each prompt back, with the real recogniser."""

import numpy as np
import pytest

from compliance.statements import parse_statement
from sayso.demo.cast import INSURANCE, READINGS, TENANCY
from speech import audio
from speech.echo import find_echo
from speech.lines import simulate_line
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from telephony.dialogue.actions import Listen
from telephony.prompts import Prompt, digit_words, render
from telephony.recognition.matchers import DigitsMatcher, StatementMatcher
from tests.telephony.recorded_line import RecordedLine, hear

DELAY = 0.6
STATEMENT = Listen(
    (Prompt.ASK_STATEMENT, Prompt.OFFER_READING), StatementMatcher(parse_statement(TENANCY.text, "en-US"))
)
DIGITS = Listen((Prompt.ASK_DIGITS, *digit_words("2475")), DigitsMatcher("2475"))


def echo_of(sound, seed=0):
    return simulate_line(np.concatenate([audio.silence(DELAY), sound]), np.random.default_rng(seed)) // 8


@pytest.mark.parametrize("seed", range(6))
def test_an_echo_is_told_from_another_voice(seed):
    prompt, first_second = render(STATEMENT.clips), slice(round((DELAY + 0.8) * audio.RATE))

    assert find_echo(prompt, echo_of(prompt, seed)[first_second]).delay == pytest.approx(DELAY, abs=0.01)
    assert find_echo(audio.silence(2), echo_of(prompt, seed)[first_second]) is None
    assert find_echo(prompt, echo_of(READINGS[seed].samples(), seed)[first_second]) is None


@pytest.mark.parametrize(
    ("turn", "answer"),
    [
        (STATEMENT, TENANCY.samples),
        (DIGITS, lambda: digits_from(VOICES_FOLDER / "john")(digit_words("2475"))),
    ],
    ids=["statement", "digits"],
)
def test_an_echo_neither_cuts_a_prompt_short_nor_is_part_of_the_answer(turn, answer):
    line = RecordedLine(echo_of(render(turn.clips)), audio.silence(5), answer())
    heard = hear(line, turn)

    assert (line.cut_short, heard.verdict.accepted) == (False, True)
    assert not heard.samples[audio.CHUNK : 4 * audio.RATE].any()


def test_a_caller_who_reads_over_the_prompt_stops_it_and_is_heard_whole():
    line = RecordedLine(audio.silence(0.5), TENANCY.samples())

    assert (hear(line, STATEMENT).verdict.accepted, line.cut_short) == (True, True)


@pytest.mark.parametrize("start", [0.5, 1.0, 1.5])
def test_a_caller_who_reads_over_a_faint_echo_is_heard_whole(start):
    turn = Listen(STATEMENT.clips, StatementMatcher(parse_statement(INSURANCE.text)))
    sound, echo = np.concatenate([audio.silence(start), INSURANCE.samples()]), render(turn.clips) // 50
    sound[800 : 800 + len(echo)] += echo
    line = RecordedLine(sound)
    heard = hear(line, turn)

    first_sound = round(start * audio.RATE) + np.flatnonzero(abs(INSURANCE.samples()) > 100)[0]
    assert sound[first_sound:].tobytes() in heard.samples.tobytes()
    assert line.cut_short
