"""How written English is said."""

from languages.en import numbers
from languages.en.rules import amounts, codes, dates, places, times, words
from languages.en.rules.units import UNIT_IN_WORDS, UNITS
from languages.en.terms import TERMS_IN_WORDS
from languages.en.vocabulary import NUMBERS
from languages.writing.conventions import Writing
from speech.asr.pronunciation import is_known

_RULES = (
    words.list_number,
    words.internet_address,
    codes.extension,
    codes.number_with_a_name,
    dates.iso_date,
    dates.date_in_figures,
    dates.compact_date,
    dates.month_and_year,
    dates.day_in_a_range,
    dates.month_then_day,
    dates.day_then_month,
    dates.month_in_figures,
    dates.expiry,
    dates.day_in_figures,
    dates.tax_year,
    times.noon_or_midnight,
    times.twelve_hour_time,
    times.clock_time,
    times.time_zone,
    amounts.cents_as_on_a_cheque,
    amounts.spaced_money,
    amounts.money_after_its_sign,
    amounts.money_before_its_sign,
    amounts.measure,
    amounts.fraction,
    amounts.small_fraction,
    amounts.ordinal,
    amounts.thousands,
    codes.hidden_digits,
    codes.slashed_numbers,
    codes.grouped_digits,
    codes.clause,
    amounts.number,
    amounts.stray_comma,
    codes.start_of_range,
    codes.decade,
    codes.bare_number,
    words.number_sign,
    codes.code,
    words.rate,
    words.per,
    words.alternatives,
    places.state,
    places.street,
    places.compass_point,
    dates.short_name,
    words.abbreviation,
    words.dotted_initials,
    words.roman_numeral,
    words.small_roman_numeral,
    words.single_letter,
    words.optional_plural,
    words.negated_verb,
    words.negating_prefix,
    words.acronym,
    words.word,
    words.foot_or_inch,
    words.range_dash,
    words.minus,
    words.symbol,
)


def _is_one_word(start: str, end: str) -> bool:
    """Left in two, "dis-agree" would hold a word of assent. Joined, "no-one" would lose its negation."""
    compound = is_known(f"{start}-{end}") or (start.lower() in NUMBERS and end.lower() in UNITS)
    return is_known(start + end) and not compound


WRITING = Writing(
    rules=_RULES,
    terms_in_words=TERMS_IN_WORDS,
    unit_in_words=UNIT_IN_WORDS,
    is_one_word=_is_one_word,
    as_ordinal={numbers.name(number): numbers.name(number, "ordinal") for number in range(1, 100)},
    articles=("the",),
    exactly="only",
    lengths={f"{count} digit": n for n in range(1, 21) for count in (n, numbers.name(n))},
    silent=r"'s\b",
)
