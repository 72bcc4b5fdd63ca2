from hypothesis import given
from hypothesis import strategies as st

from compliance.engine.decoding.grammar import Insertion, InsertionKind, competitor_grammar
from compliance.engine.decoding.script import Script
from compliance.engine.statement import Part, Statement
from compliance.statements import parse_spoken
from compliance.statements.parsing import read_text
from languages.en.vocabulary import VOCABULARY as ENGLISH

WAYS = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(tuple), min_size=1, max_size=4)


def paths(script, node, last):
    if node == last:
        return {()}
    return {(slot.text, *rest) for slot in script.leaving[node] for rest in paths(script, slot.target, last)}


@given(st.lists(WAYS, min_size=1, max_size=4))
def test_the_script_allows_exactly_the_ways_of_each_part(parts):
    script = Script.of(Statement(tuple(Part(tuple(ways)) for ways in parts), ENGLISH))
    assert [paths(script, n, n + 1) for n in range(len(parts))] == [set(ways) for ways in parts]


def rivals(text):
    labels = (arc.label for arc in competitor_grammar(Script.of(parse_spoken(text))))
    return {
        label.text for label in labels if isinstance(label, Insertion) and label.kind is InsertionKind.RIVAL
    }


def test_only_terms_have_rivals_and_they_are_of_the_same_kind():
    assert rivals("pay fifty in june") == set()
    assert "fifteen" in rivals("pay [fifty] in june")
    assert "july" in rivals("pay fifty in [june]") - rivals("pay [fifty] in june")


def test_a_string_of_digits_has_rivals_without_brackets():
    assert "nine" in rivals("call four five in june")


def test_the_only_letter_that_contests_a_time_is_the_other_half_of_the_day():
    labels = [arc.label for arc in competitor_grammar(Script.of(read_text("12:01 a.m.", "en-US")))]
    assert {label.text for label in labels if isinstance(label, Insertion) and "." in label.text} == {"p."}


def test_the_grammar_grows_in_step_with_the_statement():
    sentence = "i agree to pay [fifty dollars] on the first day of each month until the loan ends "
    usual, long = (len(list(competitor_grammar(Script.of(parse_spoken(sentence * n))))) for n in (1, 10))
    assert long < 11 * usual
