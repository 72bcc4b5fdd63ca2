import pytest

import languages
from languages.answers import Answer


def meaning(text, code="en"):
    return languages.of(code).vocabulary.answers.meaning_of(text.split())


@pytest.mark.parametrize("text", ["yes", "yes i do", "um i agree thank you", "that's right", "yes sir", "sí"])
def test_a_yes_may_come_in_several_phrases(text):
    assert meaning(text) is Answer.YES


@pytest.mark.parametrize("text", ["no", "no i don't", "i do not", "i do not agree", "of course not"])
def test_a_no_that_begins_like_a_yes_is_a_no(text):
    assert meaning(text) is Answer.NO


@pytest.mark.parametrize(
    "text",
    ["", "okay", "yes but", "yes no", "no i do", "do i", "i don't know", "yes if it is free", "yesterday"],
)
def test_anything_else_is_neither(text):
    assert meaning(text) is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [("sí acepto", Answer.YES), ("yes", Answer.YES), ("no acepto", Answer.NO), ("claro que no", Answer.NO)],
)
def test_spanish_answers(text, answer):
    assert meaning(text, "es") is answer


@pytest.mark.parametrize("code", languages.spoken())
def test_no_hedge_leaves_a_yes_standing(code):
    answers = languages.of(code).vocabulary.answers
    for yes in answers.yes:
        for hedge in answers.hedges:
            assert meaning(f"{yes} {hedge}", code) is not Answer.YES
