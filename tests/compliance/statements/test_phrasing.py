import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compliance.statements.parsing import read_text
from compliance.statements.phrasing import MOST_WORDS, phrases, terms_cut

PIECES = [
    *("I agree to pay", "$1,250.50", "each month,", "on March 3, 2027.", "Dr. J. Smith", "I do not agree"),
    *("[the whole of the deposit]", "thirty (30) days", "for the flat at 14 Elm St.", "and", "\n"),
]


def test_a_short_text_is_one_phrase():
    assert phrases(" I agree to pay $950. ", "en-US") == ["I agree to pay $950."]


def test_a_text_is_cut_at_its_sentences_and_commas():
    text = "I have read the tenancy agreement, and I agree to pay the rent. I sign it freely."
    assert phrases(text, "en-US") == [
        "I have read the tenancy agreement,",
        "and I agree to pay the rent.",
        "I sign it freely.",
    ]


@pytest.mark.parametrize("name", ["Dr. Smith", "J. Smith"])
def test_a_name_is_not_cut_at_its_full_stop(name):
    assert any(name in phrase for phrase in phrases(f"I will give to {name} all of my old books", "en-US"))


def test_a_long_term_stays_whole():
    term = "[every one of the duties that the landlord has set out above]"
    assert len(term.split()) > MOST_WORDS
    assert term in phrases(f"I take upon myself {term} from this day on", "en-US")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_the_phrases_say_what_the_text_says(pieces):
    text = " ".join(["I hereby sign", *pieces])
    cut = phrases(text, "en-US")
    whole, parts = read_text(text, "en-US"), [read_text(phrase, "en-US") for phrase in cut]
    assert " ".join(cut).split() == text.split()
    assert sum((part.words for part in parts), ()) == whole.words
    assert terms_cut(whole, parts) == []


def test_the_voice_is_given_the_checked_words_and_the_pauses():
    aloud = read_text("Dr. J. Smith owes $2.50 (today). Is that so?", "en-US").aloud
    assert " ".join(aloud) == "doctor j. smith owes two dollars and fifty cents , today . is that so ?"
