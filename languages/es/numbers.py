"""Numbers in words. No way of saying one number is a way of saying another."""

import re
from enum import Enum, auto
from functools import cache

from num2words import num2words

from languages.parts import StatementError
from languages.writing.ways import Ways, either, joined

_MILLIONS = {10**12: ("billón", "billones"), 10**6: ("millón", "millones")}
_FIRST_NINE = (
    "",
    "primero",
    "segundo",
    "tercero",
    "cuarto",
    "quinto",
    "sexto",
    "séptimo",
    "octavo",
    "noveno",
)
_TENTHS = (
    *("", "décimo", "vigésimo", "trigésimo", "cuadragésimo", "quincuagésimo"),
    *("sexagésimo", "septuagésimo", "octogésimo", "nonagésimo", "centésimo"),
)
LAST_ORDINAL = 100


class Form(Enum):
    """What a number stands before: "veintiuno", "veintiún días", "veintiuna horas"."""

    ALONE = auto()
    MASCULINE = auto()
    FEMININE = auto()


@cache
def name(number: int, form: Form = Form.ALONE) -> str:
    """The name of a number below a thousand."""
    words = num2words(number, lang="es")
    if form is Form.FEMININE:
        return re.sub("uno$", "una", words.replace("ientos", "ientas"))
    if form is Form.MASCULINE:
        return re.sub("uno$", "un", words.replace("veintiuno", "veintiún"))
    return words


def names(number: int, form: Form) -> Ways:
    """Speakers often let the gender slip, and that changes no value."""
    slips = (Form.ALONE, Form.MASCULINE) if form is not Form.ALONE else ()
    return either(*(name(number, each) for each in (form, *slips)))


def cardinal(number: int, form: Form = Form.ALONE) -> list[Ways]:
    """A whole number, in a piece for each group of thousands."""
    if number >= 10**15:
        raise StatementError(f"{number:,} is too large to say as a number.")
    for size, (one, many) in _MILLIONS.items():
        count, rest = divmod(number, size)
        if count:
            *first, last = cardinal(count, Form.MASCULINE)
            scale = (f"un {one}",) if count == 1 else joined(last, many)
            return [*first, scale, *(cardinal(rest, form) if rest else [])]
    thousands, rest = divmod(number, 1000)
    if not thousands:
        return [names(rest, form)]
    before = names(thousands, form if form is Form.FEMININE else Form.MASCULINE)
    scale = ("mil", "un mil") if thousands == 1 else joined(before, "mil")
    return [scale, names(rest, form)] if rest else [scale]


def whole(number: int, form: Form = Form.ALONE) -> Ways:
    return joined(*cardinal(number, form))


def singly(digits: str) -> str:
    return " ".join(name(int(digit)) for digit in digits)


def as_typed(digits: str) -> Ways:
    """A few digits as one number, after any noughts: "cero cinco" for 05."""
    rest = digits.lstrip("0")
    return joined(singly(digits.removesuffix(rest)), whole(int(rest)) if rest else "")


def places(digits: str) -> Ways:
    """What follows a decimal mark."""
    return either(as_typed(digits) if len(digits.lstrip("0")) <= 3 else (), singly(digits))


def decimal(number: int, digits: str, mark: str, *, measured: bool) -> list[Ways]:
    """A measure may lose its last zeros; section 4.10 is not section 4.1."""
    marks = ("coma", "punto", "con") if mark == "," else ("punto", "coma", "con")
    endings, short = joined(marks, places(digits)), digits.rstrip("0")
    if measured:
        endings = either(endings, joined(marks, places(short)) if short else "")
    if measured and short == "5" and number:
        endings = either(endings, "y medio", "y media")
    *first, last = cardinal(number)
    return [*first, either(joined(last, endings), ("medio",) * (measured and (number, short) == (0, "5")))]


def ordinal(number: int, form: Form) -> Ways:
    tens, units = divmod(number, 10)
    apart = f"{_TENTHS[tens]} {_FIRST_NINE[units]}".strip()
    together = apart.replace("é", "e", 1).replace("o o", "o").replace(" ", "") if 10 < number < 20 else apart
    ways = either({11: "undécimo", 12: "duodécimo"}.get(number, together), together, apart)
    if form is Form.FEMININE:
        return tuple(re.sub(r"o\b", "a", way) for way in ways)
    short = tuple(re.sub("(?<=primer|tercer)o$", "", way) for way in ways)
    return either(short, ways) if form is Form.MASCULINE else either(ways, short)


def year(number: int) -> Ways:
    century, rest = divmod(number, 100)
    return either(whole(number), joined(name(century), name(rest)) if rest >= 10 else ())


def fraction(numerator: int, denominator: int) -> Ways:
    part = {2: "medio", 3: "tercio", 12: "doceavo", 16: "dieciseisavo"}.get(denominator)
    part = part or ordinal(denominator, Form.ALONE)[0]
    if denominator == 2:
        return "medio", "media", "un medio", "la mitad"
    return (f"un {part}",) if numerator == 1 else (f"{name(numerator)} {part}s",)
