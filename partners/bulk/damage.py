"""Values that a spreadsheet has spoilt. Left alone, they would be read aloud, or taken for somebody's id."""

import re
from collections.abc import Iterator, Sequence

from compliance.statements import LOCALES
from partners.bulk.sheets import Row
from signatures.errors import InvalidError

_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?e[+-]\d+", re.IGNORECASE)
_NO_VALUE = re.compile(
    r"#[A-Z0-9/]+[!?]|#N/A|#{3,}|Err:\d+|[Nn]/[Aa]|NaN|nan|NaT|NULL|null|-?(?:inf|Inf|Infinity)"
)
_DATE_VARIABLE = re.compile(r"variables\.(?:.*_)?(?:date|deadline|dob|birthday)\d*(?:_.*)?")
_DAYS_SINCE_1900 = re.compile(r"[1-6]\d{4}(?:\.\d+)?")
_DATE_IN_FIGURES = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)")


def problem_with(field: str, cell: str) -> str | None:
    if not (field.startswith("variables.") or field.endswith(("external_id", ".name"))):
        return None
    if _NO_VALUE.fullmatch(cell):
        return f"“{cell}” stands for a missing value, or a formula that failed."
    if _EXPONENT.fullmatch(cell):
        return (
            f"“{cell}” may have been rounded by a spreadsheet. Format its column as text, and type it again."
        )
    if _DATE_VARIABLE.fullmatch(field) and _DAYS_SINCE_1900.fullmatch(cell):
        return f"“{cell}” looks like a spreadsheet's count of days. Format its column as a date."
    return None


def swapped_dates(rows: Sequence[Row], locale: str) -> dict[int, InvalidError]:
    """By line. One 25/11/2027 in an American sheet shows that its 04/03/2027 is not the third of April."""
    dates = list(_dates(rows, day_first=LOCALES[locale].date_order == "day-first"))
    proofs = {field: line for line, field, month, day in reversed(dates) if day <= 12 < month <= 31}
    advice = "Row {} has day and month the other way round, so this may too. Write dates as 2027-03-04."
    return {
        line: InvalidError(field, advice.format(proofs[field]))
        for line, field, month, day in dates
        if field in proofs and month != day and max(month, day) <= 12
    }


def _dates(rows: Sequence[Row], *, day_first: bool) -> Iterator[tuple[int, str, int, int]]:
    """Each one's line and field, and what would be taken for its month and day."""
    for row in rows:
        for field, cell in row.cells.items():
            if field.startswith("variables.") and (date := _DATE_IN_FIGURES.fullmatch(cell)):
                month, day = (date[3], date[1]) if day_first else (date[1], date[3])
                yield row.line, field, int(month), int(day)
