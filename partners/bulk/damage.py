"""Values that a spreadsheet has spoilt. Left alone, they would be read aloud, or taken for somebody's id."""

import re

_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?e[+-]\d+", re.IGNORECASE)
_NO_VALUE = re.compile(
    r"#[A-Z0-9/]+[!?]|#N/A|#{3,}|Err:\d+|[Nn]/[Aa]|NaN|nan|NaT|NULL|null|-?(?:inf|Inf|Infinity)"
)
_DATE_VARIABLE = re.compile(r"variables\.(?:.*_)?(?:date|deadline|dob|birthday)\d*(?:_.*)?")
_DAYS_SINCE_1900 = re.compile(r"[1-6]\d{4}(?:\.\d+)?")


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
