"""What a figure with points, commas or spaces in it stands for. Spanish has both decimal marks."""

import re
from dataclasses import dataclass

from languages.locales import Locale
from languages.parts import StatementError

FIGURES = r"(?P<figure>[1-9]\d{0,2}(?: \d{3}){1,4}(?![\d/:-])(?:[.,]\d++)?|\d++(?:[.,]\d++)*+)"
_GROUPED = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<between>[., ])\d{3}(?:(?P=between)\d{3})*)"
    r"(?:(?P<mark>[.,])(?P<places>\d+))?"
)


@dataclass(frozen=True)
class Figure:
    whole: int
    mark: str = ""
    places: str = ""

    @property
    def count(self) -> int:
        """For the number of its noun."""
        return 2 if self.places else self.whole


def read_figure(written: str, locale: Locale, *, is_rate: bool = False) -> Figure:
    """Only one mark before three digits can mean two things. A rate such as 6.125 % is never in thousands."""
    if lone := re.fullmatch(r"([1-9]\d{0,2})([.,])(\d{3})", written):
        if (lone[2] == locale.decimal_mark) != is_rate:
            raise unclear(written, locale)
        return Figure(int(lone[1]), lone[2], lone[3]) if is_rate else Figure(int(lone[1] + lone[3]))
    parts = _GROUPED.fullmatch(written)
    if not parts or (parts["mark"] and parts["mark"] == parts["between"]):
        raise unclear(written, locale)
    return Figure(int(re.sub(r"\D", "", parts["whole"])), parts["mark"] or "", parts["places"] or "")


def unclear(written: str, locale: Locale) -> StatementError:
    usual = "1.250,50" if locale.decimal_mark == "," else "1,250.50"
    return StatementError(
        f"“{written}” could be read as more than one number. In {locale.name}, write {usual}. Give a decimal "
        "two places or four, and put a comma and a space between two numbers."
    )
