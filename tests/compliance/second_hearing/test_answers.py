"""Answers in a synthetic voice, heard by the real models."""

from datetime import date
from functools import cache

import pytest
from django.conf import settings

import languages
from compliance.second_hearing import answers
from compliance.second_hearing.transcription import transcribe
from compliance.statements.parsing import read_text
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo import cast
from speech.synthesis.synthesiser import say
from telephony.voice.speaking import preview
from tests import published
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


@pytest.fixture(scope="module")
def maria_garcia(open_model, word_model):
    voices, spanish = published.voices("es") or pytest.skip("needs the Spanish voice"), languages.of("es")
    aloud = read_text("Me llamo María García.", "es-US").aloud
    samples = say(aloud, spanish.voice, voices, settings.INSTALLED_MODEL_CACHE)
    return transcribe(padded(samples), spanish.vocabulary, open_model, word_model)


@pytest.mark.parametrize(
    "name", ["María García López", "María José García López", "María García de la Torre"]
)
def test_in_spanish_the_first_surname_is_enough(maria_garcia, name):
    assert answers.hear_name(maria_garcia, name, "es-US").value == name


@pytest.mark.parametrize("name", ["María Fernández López", "Carmen García López", "María García Ruiz Ortega"])
def test_in_spanish_another_name_still_differs(maria_garcia, name):
    assert answers.hear_name(maria_garcia, name, "es-US").hearing.differences


def test_in_english_the_last_name_cannot_be_left_out(heard):
    assert answers.hear_name(heard(cast.NAME), "Demo Signer One Carter", "en-US").hearing.differences
