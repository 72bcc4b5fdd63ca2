"""Dates. In words the day always comes first, whatever the order of the figures."""

from languages.en.rules.dates import MONTHS as ENGLISH_MONTHS
from languages.es import numbers
from languages.locales import Locale
from languages.parts import Part, StatementError
from languages.writing.calendar import check_date, day_and_month, full_year, looks_like_a_day
from languages.writing.ways import Match, Ways, any_of, either, follows, joined, rule, term

MONTHS = (
    *("enero", "febrero", "marzo", "abril", "mayo", "junio"),
    *("julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre"),
)
_MONTH_NUMBERS = {"sept": 9, "setiembre": 9} | {
    written: number for number, month in enumerate(MONTHS, start=1) for written in (month, month[:3])
}
# A workbook's dates reach a template with their months in English.
_MONTH_NUMBERS |= {month: number for number, month in enumerate(ENGLISH_MONTHS, start=1)}
_MONTH = rf"(?P<month>{any_of(_MONTH_NUMBERS)})(?![^\W\d])"
_END = r"(?![\w%]|[.,:/]\d| ?[ap]\.? ?m\b)"
_DAY = r"(?P<day>\d\d?)(?:\.?[º°]|e?ro\.?|o\.?)?"
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_THEN_YEAR = rf"(?:\.?(?:,? |,? del? (?:año )?|,){_YEAR}{_END})?"
_AFTER_A_DATE_WORD = (
    r"\b(?:el|del|al|d[ií]a|desde|hasta|fecha|vence|vencimiento|nacimiento|vigencia"
    r"|lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo)(?: es|:|,)? "
)
_MARKS = {"/": ("", "barra", "diagonal"), "-": ("", "guion"), ".": ("", "punto")}


def _year(written: str) -> Ways:
    return either(numbers.year(full_year(written)), numbers.as_typed(written) if len(written) == 2 else ())


def _then_year(year: str | None, links: Ways = ()) -> list[Ways]:
    return [joined(either("de", "del", "", "del año", links), _year(year))] if year else []


def _day(day: int, locale: Locale) -> Ways:
    """The first of the month is "el primero" in America, and "el uno" in Spain."""
    if day > 1:
        return (numbers.name(day),)
    return ("uno", "primero") if locale.country == "ES" else ("primero", "uno")


def _named(day: int, month: int, locale: Locale) -> Ways:
    name = either(MONTHS[month - 1], ("setiembre",) * (month == 9))
    return either(joined(_day(day, locale), ("de", ""), name), joined(name, _day(day, locale)))


def _figure(written: str) -> Ways:
    return either(numbers.name(int(written)), numbers.as_typed(written))


def _in_figures(match: Match, year: str | None, locale: Locale) -> list[Part]:
    day, month, day_first = day_and_month(match, year, locale)
    marks = _MARKS[match["mark"]]
    # With nothing between them, 20/1 would be "veinte uno".
    between = either(marks[int(match["first"]) in (20, 30) :], ("del",) * day_first)
    as_typed = joined(_figure(match["first"]), between, _figure(match["second"]))
    return term([either(_named(day, month, locale), as_typed), *_then_year(year, marks)])


@rule(rf"(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d)(?!-\d+-\d+-){_END}")
def date_in_figures(match: Match, locale: Locale) -> list[Part]:
    # 10-11-12 may be a code and 4.2.10 a clause, unless they stand where a date does.
    is_placed = match["mark"] == "/" or follows(match, _AFTER_A_DATE_WORD)
    is_short_date = len(match["year"]) == 2 and is_placed and looks_like_a_day(match)
    return (
        _in_figures(match, match["year"], locale)
        if is_short_date or 1800 <= int(match["year"]) < 2200
        else []
    )


@rule(rf"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?){_END}")
def day_in_figures(match: Match, locale: Locale) -> list[Part]:
    if not (follows(match, _AFTER_A_DATE_WORD) and looks_like_a_day(match)) or match[0] == "24/7":
        return []
    if match[0] in ("1/2", "1/3", "2/3", "1/4", "3/4"):
        raise StatementError(f"“{match[0]}” could be a date or a fraction. Write it in words.")
    return _in_figures(match, None, locale)


@rule(rf"{_YEAR}(?P<mark>[/-])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?:T(?=\d\d:)|{_END}(?!-\d))")
def iso_date(match: Match, locale: Locale) -> list[Part]:
    month, day = int(match["month"]), int(match["day"])
    check_date(match, match["year"], month, day, " (year, month, day)")
    named = joined(_named(day, month, locale), *_then_year(match["year"]))
    as_typed = joined(numbers.year(int(match["year"])), _figure(match["month"]), _figure(match["day"]))
    return term([either(named, as_typed)])


@rule(rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}{_END}")
def month_in_figures(match: Match, locale: Locale) -> list[Part]:
    month = either(MONTHS[int(match["month"]) - 1], _figure(match["month"]))
    return term([month, *_then_year(match["year"], _MARKS["/"])])


def _with_month_named(match: Match, locale: Locale) -> list[Part]:
    month, day = _MONTH_NUMBERS[match["month"].lower()], int(match["day"])
    check_date(match, match["year"], month, day)
    return term([_named(day, month, locale), *_then_year(match["year"])])


day_then_month = rule(rf"{_DAY} (?:de )?{_MONTH}{_THEN_YEAR}")(_with_month_named)
compact_date = rule(rf"(?P<day>\d\d?)[/-]?{_MONTH}\.?[/-]?(?P<year>\d{{4}}|\d\d){_END}")(_with_month_named)


@rule(rf"{_MONTH}\.? {_DAY}(?:(?:,| del?)? {_YEAR})?{_END}")
def month_then_day(match: Match, locale: Locale) -> list[Part]:
    """With no year, "en marzo 4 personas" is no date."""
    return (
        _with_month_named(match, locale) if match["year"] or match["month"].lower() in ENGLISH_MONTHS else []
    )


@rule(rf"(?P<day>1)(?:\.?[º°])?(?= (?:al|y el|y|hasta el) \d\d? de {_MONTH}| de cada mes| del mes)")
def first_of_the_month(match: Match, locale: Locale) -> list[Part]:
    """The day that has no month beside it, in "del 1 al 15 de marzo"."""
    return term([_day(1, locale)])


@rule(rf"{_MONTH}\.?(?:,| del?)? {_YEAR}{_END}")
def month_and_year(match: Match, locale: Locale) -> list[Part]:
    return term([(MONTHS[_MONTH_NUMBERS[match["month"].lower()] - 1],), *_then_year(match["year"])])
