from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import languages
from compliance.engine.statement import StatementError
from compliance.statements import parse_spoken, parse_statement, spoken_form
from compliance.statements.parsing import read_text
from speech.asr.pronunciation import pronunciations

OPENING = "I have read the whole of this letter and I agree to "
USUAL = (
    "I, Ann Lee, have read policy No. A-1042 and I agree to pay $1,250.50 by 3/4/2027. I understand "
    "that this recording is my signature and binds me as if I had written it myself. "
)
SCRAPS = [
    *"0123456789 $£€%.,:/-()#&@+*'[]²½ ",
    *(
        "00",
        "12",
        "2027",
        "1,000",
        "March ",
        "may",
        "No.",
        "am",
        "th",
        "k",
        "million",
        "kWh",
        "A",
        "I",
        "on ",
    ),
    *("agree ", "one ", "not ", "x", ".com", "St", "\u00a0", "é", " ", " "),
    *("\n", "\n1. ", "\n2. ", "\t", "and 50/100 dollars"),
    *("(ten)", "(10)", "ten ", "Fri ", "valid until ", "limits ", "1-800-", "Gary, ", "IN", '"', " per "),
]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        (" \n... ", "empty"),
        ("I agree.", "too short to carry a voice"),
        ("pay " * 601, "too long"),
        (f"[{'pay ' * 61}]", "too long to be heard exactly: 61 words"),
        ("a" * 6001, "6,001 characters"),
        (OPENING + "9" * 41, "too long to say"),
        (OPENING + "$1" + ",000" * 5, "too large"),
        (OPENING + "[pay", "never closed"),
        (OPENING + "pay]", "never opened"),
        (OPENING + "[pay [it]]", "another inside"),
        (OPENING + "[ ]", "hold no word"),
        (OPENING + "2/30/2027", "not a date"),
        (OPENING + "2/30/27", "not a date"),
        (OPENING + "13/4/2027", "month first"),
        (OPENING + "February 29, 2027", "not a date"),
        (OPENING + "2027-13-01", "not a date"),
        (OPENING + "25:61", "not a time"),
        (OPENING + "13 pm", "not a time"),
        (OPENING + "€12,50", "one number or as two"),
        (OPENING + "1.200 EUR", "one number or as two"),
        (OPENING + "€1 250", "one number or as two"),
        (OPENING + "cut it by 1/2", "a date or a fraction"),
        (OPENING + "Иван", "Latin letters"),
        (OPENING + "pay 🙂", r"U\+1F642"),
        (OPENING + "pay 10²", r"U\+00B2"),
        (OPENING + "pay \u202e51", "invisible"),
        (OPENING + "pay {amount}", "cannot be read aloud"),
        ("POTVRZUJI ZE SOUHLASIM SE VSEMI PODMINKAMI TETO SMLOUVY UZAVRENE DNES", "most of its words"),
        ("Potvrzuji ze souhlasim se vsemi podminkami teto smlouvy uzavrene dnes", "most of its words"),
    ],
)
def test_what_cannot_be_checked_is_refused_with_the_reason(text, reason):
    with pytest.raises(StatementError, match=reason):
        parse_statement(text)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        (OPENING + "pay [Xiomara]", "[i agree] to pay [xiomara]"),
        ("I, Xiomara Quispe Huamaní, and OLUWASEUN ADEYINKA Nkemelu-Oyelaran agree.", "oyelaran [agree]"),
    ],
)
def test_no_name_is_refused_for_being_unknown(text, spoken):
    assert spoken_form(parse_statement(text)).endswith(spoken)


def test_an_unknown_locale_is_refused():
    with pytest.raises(StatementError, match="en-US"):
        parse_statement(USUAL, "fr-FR")


def test_canada_writes_dates_both_ways_so_an_unclear_one_is_refused():
    assert "march thirteenth" in spoken_form(parse_statement(OPENING + "3/13/2027", "en-CA"))
    with pytest.raises(StatementError, match="either of two dates"):
        parse_statement(OPENING + "3/4/2027", "en-CA")


def test_ten_times_the_usual_statement_is_accepted_and_ten_times_the_size():
    once, tenfold = parse_statement(USUAL), parse_statement(USUAL * 10)
    assert [part.ways for part in tenfold.parts] == [part.ways for part in once.parts] * 10
    assert tenfold.term_count == 10 * once.term_count


def test_the_ways_of_a_long_number_do_not_multiply():
    parts = read_text("$987,654,321,987.65 for 1234567890123456789012345678901234567890", "en-US").parts
    assert sum(len(part.ways) for part in parts) < 100


def test_the_spoken_form_reads_back_as_the_same_words_and_terms():
    statement = parse_statement(USUAL)
    assert spoken_form(parse_spoken(spoken_form(statement))) == spoken_form(statement)


def test_in_spoken_text_only_brackets_make_terms_and_no_word_is_refused():
    parts = parse_spoken("I agree five [it's xiomara]").parts
    assert [(part.term, part.guessed) for part in parts] == [(None, False)] * 3 + [(0, False), (0, True)]


@settings(max_examples=600)
@given(
    st.one_of(st.text(), st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join)),
    st.sampled_from([locale.tag for locale in languages.of("en").locales]),
)
def test_any_text_is_refused_or_becomes_sayable_parts_and_unbroken_terms(text, locale):
    with suppress(StatementError):
        statement = read_text(text, locale)
        terms = [part.term for part in statement.parts if part.term is not None]
        assert terms == sorted(terms)
        assert spoken_form(statement).count("[") == statement.term_count == len(set(terms))
        for part in statement.parts:
            assert 0 < len(part.ways) <= 200
            assert all(way and all(map(pronunciations, way)) for way in part.ways)
