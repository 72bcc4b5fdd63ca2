"""Values that a spreadsheet has spoilt. Left alone, they would be read aloud, or taken for somebody's id."""

import re
from collections.abc import Iterator, Sequence

import languages
from partners.bulk.cells import CURRENCY, DATE_VARIABLE, MONTH, is_no_value
from partners.bulk.sheets import Row
from signatures.errors import InvalidError

_EXPONENT = r"-?\d(?:[.,]\d+)?e[+-]\d+"
_DAYS_SINCE_1900 = re.compile(r"[1-6]\d{4}(?:\.\d+)?")
_DATE_IN_FIGURES = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?: \d\d?:\d\d.*)?")
# UTF-8 that was opened as Windows-1252, Latin-1 or Mac Roman, and then saved.
_LATER_BYTE = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
_GARBLED = re.compile(
    f"[ÂÃÄÅÈÎÏÐÑ×ØÙ]{_LATER_BYTE}|â[€\x80]|á[º»]|(?:[à-ï]{_LATER_BYTE}{{2}}){{2}}|[a-z]Ã\\b|√[^\\d\\s(]|‚Ä"
)

_RETYPE = "Format its column as text, and type it again."
_IN_ANY = {_EXPONENT: f"may have been rounded by a spreadsheet. {_RETYPE}"}
_IN_AN_ID = {rf"\d\d?-{MONTH}|{MONTH}-\d\d": f"may have been turned into a date by a spreadsheet. {_RETYPE}"}
_IN_A_NAME = {r".*\?.*": "has lost a letter to a wrong encoding. Save the sheet as .xlsx or “CSV UTF-8”."}
_IN_A_VALUE = {
    rf"-?{CURRENCY}?\s?[\d,]*\.\d{{7,}}\s?(?:%|{CURRENCY})?|-?{CURRENCY}\s?[\d,]{{3,}}\.\d{{3,}}": (
        "looks like the result of a formula. Round it to what the signer should say."
    ),
    r"-?[1-9]\d{0,2}(?: \d{3})+(?:,\d+)?": (
        "could be one number or several. Put commas between thousands, or hyphens between a code's groups."
    ),
    rf"{CURRENCY}?[\d,.]+\s?(?:CR|DR)": "could be owed either way. Write it with or without a minus sign.",
    rf"{MONTH}-\d\d": "could be a day or a year. Write the month in full, as in March 27 or March 2027.",
    r"\d{4}-\d\d-\d\d(?:T.*| [\d:.]+ ?(?:Z|[+-]\d\d:?\d\d))": (
        "is a computer's timestamp, and may be another day for the signer. Write the date to be said."
    ),
}


def problem_with(field: str, cell: str) -> str | None:
    if field.startswith("variables."):
        signs = _IN_A_VALUE
    elif field.endswith(("external_id", ".name")):
        signs = _IN_A_NAME if field.endswith(".name") else _IN_AN_ID
    else:
        return None
    if is_no_value(cell):
        return f"“{cell}” stands for a missing value, or a formula that failed."
    if _GARBLED.search(cell):
        return f"“{cell}” was garbled when the file was opened in the wrong encoding. Type it again."
    if DATE_VARIABLE.fullmatch(field) and _DAYS_SINCE_1900.fullmatch(cell):
        return f"“{cell}” looks like a spreadsheet's count of days. Format its column as a date."
    problems = (
        problem for sign, problem in (_IN_ANY | signs).items() if re.fullmatch(sign, cell, re.IGNORECASE)
    )
    return next((f"“{cell}” {problem}" for problem in problems), None)


def swapped_dates(rows: Sequence[Row], locale: str) -> dict[int, InvalidError]:
    """By line. One 25/11/2027 in an American sheet shows that its 04/03/2027 is not the third of April."""
    dates = list(_dates(rows, day_first=languages.locales()[locale].date_order == "day-first"))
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
