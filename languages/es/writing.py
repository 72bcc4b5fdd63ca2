"""How written Spanish is said."""

from languages.es import numbers
from languages.es.rules import amounts, codes, dates, times, words
from languages.es.rules.units import UNIT_IN_WORDS
from languages.es.terms import TERMS_IN_WORDS
from languages.writing.conventions import Writing

_RULES = (
    words.list_number,
    words.internet_address,
    dates.iso_date,
    dates.date_in_figures,
    dates.compact_date,
    dates.month_then_day,
    dates.month_and_year,
    dates.day_then_month,
    dates.first_of_the_month,
    dates.month_in_figures,
    dates.day_in_figures,
    times.twelve_hour_time,
    times.clock_time,
    times.one_o_clock,
    amounts.cents_as_on_a_cheque,
    codes.clause,
    amounts.money_after_its_sign,
    amounts.money_before_its_sign,
    amounts.measure,
    amounts.fraction,
    amounts.ordinal,
    codes.hidden_digits,
    codes.grouped_digits,
    amounts.number,
    codes.start_of_range,
    codes.bare_number,
    words.number_sign,
    codes.code,
    amounts.rate,
    words.alternatives,
    words.abbreviation,
    words.either_ending,
    words.dotted_initials,
    words.roman_numeral,
    words.single_letter,
    words.tens_and_units,
    words.acronym,
    words.word,
    words.range_dash,
    words.minus,
    words.symbol,
)

WRITING = Writing(
    rules=_RULES,
    terms_in_words=TERMS_IN_WORDS,
    unit_in_words=UNIT_IN_WORDS,
    is_one_word=lambda start, end: start.lower() != "no" and end[0].isupper() == start[-1].isupper(),
    as_ordinal={numbers.name(n): numbers.ordinal(n, numbers.Form.ALONE)[0] for n in range(1, 100)},
    articles=("el", "la"),
    exactly="(?:exactos|moneda nacional)",
    lengths={
        f"{count} {unit}": n
        for n in range(2, 21)
        for count in (n, numbers.name(n))
        for unit in ("dígitos", "digitos", "cifras")
    },
    letters="áéíóúüñÁÉÍÓÚÜÑºª",
    silent="[ºª]",
)
