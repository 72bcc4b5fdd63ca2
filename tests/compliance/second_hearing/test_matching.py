import pytest
from hypothesis import given
from hypothesis import strategies as st

from compliance.engine.decoding.script import Script
from compliance.second_hearing.features import phone_distance
from compliance.second_hearing.matching import match
from compliance.second_hearing.meaning import Departure, Weight
from compliance.statements import parse_spoken, parse_statement
from languages.en.vocabulary import VOCABULARY as ENGLISH

WORDS = st.lists(st.sampled_from(["i", "agree", "pay", "rent", "month", "five"]), max_size=12)
PAYMENT = Script.of(parse_statement("I do not agree to pay $1,200 on 3 March 2027 or on any other day."))


def unheard(script, heard):
    return [word.text for word in match(script, heard.split()) if word.heard_at is None]


@given(WORDS.filter(bool), WORDS)
def test_every_written_word_is_given_once_and_its_match_is_the_same_word_in_order(written, heard):
    matched = match(Script.of(parse_spoken(" ".join(written))), heard)
    assert [word.text for word in matched] == written
    places = [word.heard_at for word in matched if word.heard_at is not None]
    assert places == sorted(set(places))
    assert all(heard[word.heard_at] == word.text for word in matched if word.heard_at is not None)


@given(st.data())
def test_every_way_of_reading_a_statement_matches_whole(data):
    said = [word for part in PAYMENT.statement.parts for word in data.draw(st.sampled_from(part.ways))]
    assert unheard(PAYMENT, " ".join(said)) == []


def test_another_amount_does_not_match():
    said = (
        "i don't agree to pay thirteen hundred dollars on march third twenty twenty seven or on any other day"
    )
    assert unheard(PAYMENT, said) == ["twelve"]


def test_words_that_sound_alike_match_however_they_are_spelt():
    assert unheard(Script.of(parse_spoken("write four b. to them")), "right for be two them") == []


@pytest.mark.parametrize(
    ("written", "heard", "expected"),
    [
        ("can", "can't", True),
        ("", "not", True),
        ("with", "without", True),
        ("complete", "incomplete", True),
        ("unlawful", "lawful", True),
        ("non", "", True),
        ("cannot", "can not", False),
        ("do not", "don't", False),
        ("decline", "declined", False),
    ],
)
def test_a_reversal_is_a_negation_on_one_side_only(written, heard, expected):
    assert Departure(written.split(), heard.split(), ENGLISH).reverses == expected


@pytest.mark.parametrize(
    ("written", "heard", "weight"),
    [
        ("the", "", Weight.NONE),
        ("the", "a", Weight.NONE),
        ("to", "from", Weight.SMALL),
        ("i", "he", Weight.SMALL),
        ("fixed", "variable", Weight.CONTENT),
        ("if it is so", "", Weight.CONTENT),
        ("fifteen", "fifty", Weight.CRITICAL),
        ("can", "can't", Weight.REVERSAL),
        ("complete", "incomplete", Weight.REVERSAL),
        ("never", "near", Weight.CRITICAL),
    ],
)
def test_how_much_a_change_matters(written, heard, weight):
    assert Departure(written.split(), heard.split(), ENGLISH).weight_of(written.split()[0]) is weight


def test_the_same_letters_spaced_otherwise_are_no_change():
    assert Departure(["non", "smoker"], ["nonsmoker"], ENGLISH).is_respelling
    assert not Departure(["non", "smoker"], ["smoker"], ENGLISH).is_respelling


def test_phones_of_one_manner_are_nearer_than_others():
    bat = ["B", "AE", "T"]
    distances = [phone_distance(bat, other.split()) for other in ("B AE T", "P AE T", "M AE T", "")]
    assert distances[0] == 0
    assert distances == sorted(set(distances))
