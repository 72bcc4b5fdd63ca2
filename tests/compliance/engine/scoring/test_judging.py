"""The rules alone, on words that are given rather than decoded."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compliance.engine.decoding.grammar import Insertion, InsertionKind
from compliance.engine.decoding.heard import Heard
from compliance.engine.decoding.script import Script
from compliance.engine.scoring.classifiers import shipped_classifiers
from compliance.engine.scoring.judging import Reading
from compliance.engine.statement import Part, Statement
from compliance.engine.verdict import Reason
from compliance.statements import parse_spoken
from languages.en.vocabulary import VOCABULARY as ENGLISH
from speech.transcript import Phone

RENT = "[i agree] to pay [five one] dollars rent each month for the small flat near station road"
NO, NOT = Insertion("no", InsertionKind.REFUSAL), Insertion("not", InsertionKind.NEGATION)
UNKNOWN = None


def verdict(text, *said, share=0.65, fit=-2.0):
    """`said` holds the numbers of the statement's words, ranges of them, insertions and unknown speech."""
    script = Script.of(parse_spoken(text) if isinstance(text, str) else text)
    items = [item for piece in said for item in (piece if isinstance(piece, range) else [piece])]
    tokens = [script.slots[item] if isinstance(item, int) else item for item in items]
    heard = [Heard(t, n / 4, (n + 1) / 4, (Phone("AH", 0, 0),) * 3, fit) for n, t in enumerate(tokens)]
    return Reading(script, heard, shipped_classifiers("network")).verdict(share)


def test_a_faithful_reading_is_accepted_with_its_count_and_terms():
    result = verdict(RENT, range(17))
    assert result.accepted
    assert result.content_heard == result.content_total == 13
    assert [(term.text, term.heard) for term in result.terms] == [("i agree", True), ("five one", True)]


def test_the_count_is_held_against_the_operators_threshold():
    said = range(8), UNKNOWN, range(10, 17)
    assert verdict(RENT, *said, share=0.8).accepted
    assert verdict(RENT, *said, share=0.9).reason is Reason.TOO_FEW_WORDS


def test_words_picked_out_of_other_speech_are_no_reading_but_talk_around_one_is_harmless():
    text, talk = "rent is due monthly", [UNKNOWN] * 6
    assert verdict(text, 0, 1, *talk, 2, 3).reason is Reason.TOO_FEW_WORDS
    assert verdict(text, *talk, 0, 1, UNKNOWN, 2, 3, *talk).accepted
    assert verdict("rent zbyszkovar monthly", 0, *talk, 2).accepted


def test_small_words_may_be_skipped_at_any_threshold():
    assert verdict(RENT, 0, 1, range(3, 10), range(12, 17), share=1).accepted


def test_stopping_early_is_refused_even_when_the_count_is_met():
    assert verdict(RENT, range(13), share=0.5).reason is Reason.STOPPED_EARLY


@pytest.mark.parametrize(
    "number",
    [
        (4,),
        (4, UNKNOWN, 5),
        (4, 4, 5),
        (4, 5, 5),
        (4, Insertion("nine", InsertionKind.RIVAL, 1)),
        (Insertion("twenty", InsertionKind.RIVAL, 1), 4, 5),
        (4, 5, Insertion("hundred", InsertionKind.RIVAL, 1)),
        (4, 5, UNKNOWN, 4, Insertion("nine", InsertionKind.RIVAL, 1)),
    ],
    ids=["left out", "split", "doubled", "doubled last", "replaced", "before", "after", "taken back"],
)
def test_a_number_must_be_heard_exactly(number):
    result = verdict(RENT, range(4), *number, range(6, 17))
    assert result.reason is Reason.TERM_MISSED
    assert [term.heard for term in result.terms] == [True, False]


def test_a_reader_may_correct_a_term():
    assert verdict(RENT, range(5), Insertion("nine", InsertionKind.RIVAL, 1), UNKNOWN, range(3, 17)).accepted


@pytest.mark.parametrize("scorer", ["network", "rescorer"])
@pytest.mark.parametrize(("fit", "reason"), [(-3, Reason.ACCEPTED), (-5.9, Reason.TERM_MISSED)])
def test_a_term_that_barely_fits_a_clear_reader_is_missed_though_its_words_count(scorer, fit, reason):
    script = Script.of(parse_spoken(RENT.replace("[five one] dollars rent", "five one dollars [rent]")))
    phones = (Phone("AH", 0, 1 / 12),) * 3
    heard = [
        Heard(slot, n / 4, (n + 1) / 4, phones, fit if slot.text == "rent" else -2)
        for n, slot in enumerate(script.slots)
    ]
    result = Reading(script, heard, shipped_classifiers(scorer)).verdict(0.65)
    assert (result.reason, result.content_heard) == (reason, 13)


@given(st.integers(0, 17))
def test_a_refusal_anywhere_is_a_refusal(place):
    assert verdict(RENT, range(place), NO, range(place, 17)).reason is Reason.REFUSAL


@given(st.integers(0, 17))
def test_an_added_negation_anywhere_never_signs(place):
    expected = Reason.REFUSAL if place in (0, 1, 17) else Reason.NEGATION
    assert verdict(RENT, range(place), NOT, range(place, 17)).reason is expected


def test_the_statements_own_negation_is_no_refusal_but_must_be_said():
    text = "i have no other income and will stop my claim"
    assert verdict(text, range(10)).accepted
    assert verdict(text, 0, 1, range(3, 10)).reason is Reason.NEGATION


def test_any_one_way_of_saying_a_part_will_do_but_not_a_mixture():
    amount = Statement((Part((("twelve", "fifty"), ("one", "thousand")), term=0),), ENGLISH)
    assert verdict(amount, 0, 1).accepted
    assert verdict(amount, 2, 3).accepted
    assert not verdict(amount, 0, 3).accepted


def test_a_guessed_name_costs_nothing_and_is_marked_unchecked():
    text = "[i zbyszkovar agree] gladly"
    assert verdict(text, 0, UNKNOWN, 2, 3, share=1).accepted
    assert [word.checked for word in verdict(text, range(4)).transcript.words] == [True, False, True, True]


def test_a_guessed_name_that_is_a_whole_term_must_be_heard():
    text = "please pay [zbyszkovar] the rent today"
    assert verdict(text, range(6)).accepted
    assert verdict(text, 0, 1, UNKNOWN, range(3, 6)).reason is Reason.TERM_MISSED


def test_as_the_statements_own_negation_fades_it_is_first_doubted_then_missed():
    script = Script.of(parse_spoken("i will not pay the rent"))
    stages = []
    for fit in range(-2, -10, -1):
        heard = [
            Heard(slot, n / 4, (n + 1) / 4, (Phone("AH", 0, 0.08),) * 3, fit if slot.text == "not" else -4)
            for n, slot in enumerate(script.slots)
        ]
        result = Reading(script, heard, shipped_classifiers("network")).verdict(0.6)
        stages.append(2 if result.reason is Reason.NEGATION else result.may_have_objected)
    assert stages == sorted(stages)
    assert set(stages) == {0, 1, 2}
