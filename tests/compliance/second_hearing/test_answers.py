"""Answers in a synthetic voice, heard by the real models."""

from datetime import date
from functools import cache

import pytest

from compliance.second_hearing import answers
from compliance.second_hearing.transcription import transcribe
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo import cast
from telephony.voice.speaking import preview
from tests.arabic import padded

DAY, TODAY = date(2027, 1, 4), "Today is Monday, January 4, 2027."


@pytest.fixture
def heard(open_model, word_model, own_voice):
    return lambda said: transcribed(said, open_model, word_model)


@cache
def transcribed(said, *models):
    samples = preview(said, "en-US") if isinstance(said, str) else said.samples()
    return transcribe(padded(samples), ENGLISH, *models)


@pytest.mark.parametrize(
    ("reading", "taken_for", "agrees"),
    [
        (cast.YES, "yes", True),
        (cast.NO, "no", True),
        (cast.NO, "yes", False),
        ("Yes, but not the fee.", "yes", False),
    ],
)
def test_a_yes_or_no_must_be_just_what_the_call_took_it_for(heard, reading, taken_for, agrees):
    assert answers.hear_yes_or_no(heard(reading), taken_for, ENGLISH).hearing.is_plain == agrees


@pytest.mark.parametrize("name", ["Demo Signer One", "Demo One", "Demo S. One", "Demo Signer One, Jr."])
def test_a_name_is_heard_after_a_lead_in_and_with_or_without_its_middle(heard, name):
    assert answers.hear_name(heard(cast.NAME), name, "en-US").value == name


@pytest.mark.parametrize("name", ["Demo Signer Two", "Sample Signer One", "Demo Carter One", "Demo"])
def test_another_name_differs_and_gives_what_was_said(heard, name):
    answer = answers.hear_name(heard(cast.NAME), name, "en-US")

    assert answer.hearing.differences
    assert answer.value.startswith("my name is")


def test_a_date_may_be_that_of_any_zone_where_the_signer_might_be(heard):
    assert answers.hear_date(heard(TODAY), [date(2027, 1, 5), DAY], "en-US").value == "2027-01-04"


@pytest.mark.parametrize("day", [DAY.replace(day=5), DAY.replace(month=6), DAY.replace(year=2028)])
def test_another_date_differs(heard, day):
    assert answers.hear_date(heard(TODAY), [day], "en-US").hearing.differences


def test_a_free_answer_is_transcribed_and_a_bare_no_is_no_refusal(heard):
    answer = answers.hear_anything(heard(cast.NO), ENGLISH)

    assert answer.value == "no thank you"
    assert not answer.hearing.differences
