"""Dates, checked against the calendar."""

import calendar

from languages.en import numbers
from languages.locales import Locale
from languages.parts import Part, StatementError
from languages.writing.calendar import LEAP_YEAR, check_date, day_and_month, full_year, looks_like_a_day
from languages.writing.ways import (
    Match,
    Ways,
    any_of,
    either,
    follows,
    joined,
    part,
    precedes,
    rule,
    term,
)

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {"sept": 9} | {
    written: number for number, month in enumerate(MONTHS, start=1) for written in (month, month[:3])
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = any_of([*_WEEKDAYS, *(day[:3] for day in _WEEKDAYS), "tues", "thur", "thurs"])
CALENDAR_NAME = rf"\b(?=(?-i:[A-Z]))(?:{any_of(_MONTH_NUMBERS)}|{_WEEKDAY})\b\.?"

_MONTH = rf"(?P<month>{any_of(_MONTH_NUMBERS)})(?![a-z'])"
_END = r"(?![\w%]|[.,:/]\d| ?[ap]\.?m\b)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_AFTER_A_DATE_WORD = (
    r"\b(?:on|by|from|until|till|through|thru|between|before|after|since|as of|later than|due|dated|effective"
    r"|eff\.|(?:start|end)(?:s|ed|ing)?|begin(?:s|ning)?|expir(?:es?|ed|ing)"
    r"|date|deadline|birth|born|dob)(?: is|:)? "
    rf"|\b{_WEEKDAY}\.?,? \(?"
)
_DAY_IN_FIGURES = r"\d\d?/\d\d?(?![\d/%])"
_AND_OR_TO = r"(?: ?- ?|,? (?:to|and|or) |, )"
_FRACTIONS = ("1/2", "1/3", "2/3", "1/4", "3/4")
_AFTER_A_CODE_WORD = r"\b(?:code|number|no\.)(?: is|:)? "
_LIMITS = r"(?:limits?|liability|minimums?|split|ratio|deductibles?|copays?|cover(?:age)?(?= of| is|:| $))\b"
_AFTER_LIMITS = rf"\b{_LIMITS}:?(?: (?:of|is|are|will|be|at|least|from|to|or|and|[\d/]+),?)* \(?"
_ENDS_ON_A_DAY = r"\b(?:offer|quote|rate|price|policy|cover|coverage|benefits?|contract)\b.*"
_AFTER_EXPIRY = (
    r"\b(?:(?:valid|good) (?:until|till|thru|through|to)|exp\.?|expir\w+)(?: date)?(?: in| of| is|:)? "
)


def _year(written: str, locale: Locale) -> Ways:
    if len(written) == 4:
        return numbers.year(int(written), locale)
    short = numbers.two_digits(int(written)) if int(written) else ("oh oh", "zero zero")
    return either(short, numbers.year(full_year(written), locale))


def _named(day: int, month: int, *, day_first: bool) -> Ways:
    nth, count, name = numbers.name(day, "ordinal"), numbers.name(day), MONTHS[month - 1]
    before = either(joined(("the", ""), nth, ("of", ""), name), f"{count} {name}")
    after = joined(name, (nth, f"the {nth}", count))
    return either(before, after) if day_first else either(after, before)


def _figure(written: str) -> Ways:
    padded = numbers.two_digits(int(written)) if written.startswith("0") else ()
    return either(numbers.name(int(written)), padded)


def _then_year(year: str | None, locale: Locale, links: Ways = ("", "of")) -> list[Ways]:
    return [joined(links, _year(year, locale))] if year else []


def _in_figures(match: Match, year: str | None, locale: Locale) -> list[Part]:
    day, month, day_first = day_and_month(match, year, locale)
    mark = {"/": "slash", "-": "dash", ".": "dot"}[match["mark"]]
    # Without the mark, 20/1 would be "twenty one".
    between = (mark,) if int(match["first"]) in (20, 30) and not year else ("", mark)
    as_typed = joined(_figure(match["first"]), between, _figure(match["second"]))
    named = _named(day, month, day_first=day_first)
    return term([either(named, as_typed), *_then_year(year, locale, ("", "of", mark))])


@rule(rf"(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d)(?!-\d+-\d+-){_END}")
def date_in_figures(match: Match, locale: Locale) -> list[Part]:
    if 1800 <= int(match["year"]) < 2200:
        return _in_figures(match, match["year"], locale)
    if not looks_like_a_day(match) or _are_limits(match) or follows(match, _AFTER_A_CODE_WORD):
        return []
    # 10-11-12 may be a sort code and 4.2.10 a clause, unless they stand where a date does.
    if match["mark"] != "/" and not follows(match, _AFTER_A_DATE_WORD):
        return []
    return _in_figures(match, match["year"], locale)


def _are_limits(match: Match) -> bool:
    in_fives = all(int(match[name]) % 5 == 0 for name in ("first", "second", "year"))
    named_after = precedes(match, rf" (?:{_LIMITS}|cover(?:age)?\b)") and not follows(
        match, _AFTER_A_DATE_WORD
    )
    return in_fives and not precedes(match, r" ?- ?\d") and (named_after or follows(match, _AFTER_LIMITS))


@rule(rf"(?P<month>0?[1-9]|1[0-2])[/-](?P<year>[2-9]\d){_END}(?!-\d| (?:day|week|month)s)")
def expiry(match: Match, locale: Locale) -> list[Part]:
    """Reads "valid until 03/28" as a month and year. Where it may be a day too, it is said in figures."""
    month, year = int(match["month"]), int(match["year"])
    last_day = calendar.monthrange(LEAP_YEAR, month)[1]
    if not (follows(match, _AFTER_EXPIRY) or (year > last_day and follows(match, rf"{_AFTER_EXPIRY}on "))):
        return []
    figures = joined(_figure(match["month"])[::-1], ("", "slash"), numbers.name(year))
    named = joined(MONTHS[month - 1], ("", "of"), _year(match["year"], locale)[::-1])
    in_full = f"{MONTHS[month - 1]} {numbers.year(full_year(match['year']), locale)[0]}"
    like_a_day = year == last_day or len(match["month"]) == 1 or follows(match, _ENDS_ON_A_DAY)  # 12/31, 3/28
    may_be_a_day = like_a_day and year <= last_day
    if may_be_a_day and locale.date_order != "day-first" and not follows(match, r"\bcard\b.*"):
        return term([either(figures, named, _named(year, month, day_first=False))])
    return term([either(in_full, named, figures)])


@rule(rf"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?){_END}(?! of\b)")
def day_in_figures(match: Match, locale: Locale) -> list[Part]:
    in_a_list = follows(match, rf"(?:{_AFTER_A_DATE_WORD})(?:{_DAY_IN_FIGURES}{_AND_OR_TO})*")
    in_a_range = follows(match, rf"(?<![\d/]){_DAY_IN_FIGURES} ?- ?") or precedes(
        match, f" ?- ?{_DAY_IN_FIGURES}"
    )
    timed = precedes(match, r",? (?:at )?\d\d?(?::\d\d| ?[ap]\.?m\b)")
    is_day = in_a_list or timed or (in_a_range and match[0] not in _FRACTIONS) or _is_named_too(match, locale)
    if not (is_day and looks_like_a_day(match)) or match[0] == "24/7":
        return []
    if match[0] in _FRACTIONS and follows(match, r"\b(?:by|from|between) "):
        raise StatementError(f"“{match[0]}” could be a date or a fraction. Write it in words.")
    return _in_figures(match, None, locale)


def _is_named_too(match: Match, locale: Locale) -> bool:
    """As in "January 15 (1/15)", in either order."""
    month, day = int(match["first"]), int(match["second"])
    if locale.date_order == "day-first":
        month, day = day, month
    name = any_of(written for written, number in _MONTH_NUMBERS.items() if number == month)
    nth = rf"(?:the )?0?{day}(?:st|nd|rd|th)?"
    named = rf"\b(?:{name}\.? {nth}|{nth}(?: of)? {name}\.?)"
    return precedes(match, rf" \({named}\)") or (follows(match, rf"{named} \(") and precedes(match, r"\)"))


@rule(rf"{_YEAR}(?P<mark>[/-])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?:T(?=\d\d:)|{_END}(?!-\d))")
def iso_date(match: Match, locale: Locale) -> list[Part]:
    month, day = int(match["month"]), int(match["day"])
    check_date(match, match["year"], month, day, " (year, month, day)")
    year = _year(match["year"], locale)
    named = joined(_named(day, month, day_first=locale.date_order == "day-first"), year)
    return term([either(named, joined(year, _figure(match["month"]), _figure(match["day"])))])


@rule(rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}{_END}")
def month_in_figures(match: Match, locale: Locale) -> list[Part]:
    month = either(MONTHS[int(match["month"]) - 1], _figure(match["month"]))
    return term([month, *_then_year(match["year"], locale, ("", "of", "slash"))])


def _is_month(match: Match) -> bool:
    """In "clause 4 may change", it is not."""
    return match["month"] not in ("may", "march", "mar") or bool(match["year"])


def _with_month_named(match: Match, locale: Locale) -> list[Part]:
    if not _is_month(match):
        return []
    month, day = _MONTH_NUMBERS[match["month"].lower()], int(match["day"])
    check_date(match, match["year"], month, day)
    ways = _named(day, month, day_first=match.start("day") < match.start("month"))
    return term([ways, *_then_year(match["year"], locale)])


month_then_day = rule(rf"{_MONTH}\.? ?(?:the )?{_DAY}(?:(?:, ?| ){_YEAR})?{_END}")(_with_month_named)
day_then_month = rule(rf"(?:the )?{_DAY}(?: of)? {_MONTH}(?:\.?,? {_YEAR}{_END})?")(_with_month_named)
compact_date = rule(rf"(?P<day>\d\d?)[/-]?{_MONTH}[/-]?(?P<year>\d{{4}}|\d\d){_END}")(_with_month_named)


@rule(rf"(?P<day>[12]\d|3[01]|[1-9]){_END}(?=(?P<opens>(?: ?- ?| to )\d\d? {any_of(MONTHS)}\b)?)")
def day_in_a_range(match: Match, locale: Locale) -> list[Part]:
    """The day that has no month beside it, in "March 4-6" or "1 to 15 March"."""
    if not (
        match["opens"] or follows(match, rf"\b{any_of(_MONTH_NUMBERS)}\.? \d\d?(?: ?- ?| to | through )")
    ):
        return []
    day = int(match["day"])
    return term([either(joined(("the", ""), numbers.name(day, "ordinal")), numbers.name(day))])


@rule(rf"{_MONTH}\.?(?:,| of)? {_YEAR}{_END}")
def month_and_year(match: Match, locale: Locale) -> list[Part]:
    return term([(MONTHS[_MONTH_NUMBERS[match["month"].lower()] - 1],), *_then_year(match["year"], locale)])


@rule(r"(?:Jan|Mar|Apr|Jun|Jul|Wed|Sat|Sun)\b", flags=0)
def short_name(match: Match, locale: Locale) -> list[Part]:
    """These are names or words too, unless they stand by another part of a date."""
    link = "(?: ?- ?| to | through | and |, )"
    dated = precedes(match, rf"{link}{CALENDAR_NAME}|\.?,? (?:{CALENDAR_NAME}|\d\d?[/ ])")
    if not (dated or follows(match, CALENDAR_NAME + link)):
        return []
    name = next(name for name in (*MONTHS, *_WEEKDAYS) if name.startswith(match[0].lower()))
    return [part(either(name, match[0].lower()))]


@rule(rf"{_YEAR}(?:/|-(?=\d\d\b))(?P<next>\d\d|\d{{4}}){_END}(?!-\d)")
def tax_year(match: Match, locale: Locale) -> list[Part]:
    following = int(match["year"]) + 1
    if not str(following).endswith(match["next"]):
        return []
    second = either(_year(match["next"], locale), numbers.year(following, locale))
    return term([_year(match["year"], locale), joined(("to", "", "slash", "dash"), second)])
