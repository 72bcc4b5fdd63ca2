"""Dates in figures, checked against the calendar."""

import datetime

from languages.locales import Locale
from languages.parts import StatementError
from languages.writing.ways import Match

LEAP_YEAR = 2000
_LAST_CENTURY_FROM = 40  # a year typed as 39 may be said as 2039, and 40 as 1940


def full_year(written: str) -> int:
    year = int(written)
    return year if len(written) == 4 else year + (1900 if year >= _LAST_CENTURY_FROM else 2000)


def check_date(match: Match, year: str | None, month: int, day: int, hint: str = "") -> None:
    try:
        datetime.date(full_year(year) if year else LEAP_YEAR, month, day)
    except ValueError:
        raise StatementError(f"“{match[0]}” is not a date in the calendar{hint}.") from None


def day_and_month(match: Match, year: str | None, locale: Locale) -> tuple[int, int, bool]:
    """Those of the match's `first` and `second`, and whether the day was the first."""
    first, second = int(match["first"]), int(match["second"])
    if locale.date_order == "either" and first != second and max(first, second) <= 12:
        raise StatementError(f"“{match[0]}” could be either of two dates. Write the month's name.")
    day_first = first > 12 if locale.date_order == "either" else locale.date_order == "day-first"
    day, month = (first, second) if day_first else (second, first)
    check_date(match, year, month, day, f" ({'day' if day_first else 'month'} first, in {locale.name})")
    return day, month, day_first


def looks_like_a_day(match: Match) -> bool:
    """In either order. 2/30 does, so it is refused as a slip, while 25/50 is just two numbers."""
    low, high = sorted((int(match["first"]), int(match["second"])))
    return 1 <= low <= 12 and high <= 31
