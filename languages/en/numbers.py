"""Numbers in words. No way of saying one number is a way of saying another."""

import re
from functools import cache

from num2words import num2words

from languages.locales import Locale
from languages.parts import StatementError
from languages.writing.ways import Ways, either, joined

ZERO = ("zero", "oh")
SCALES = ("", "thousand", "million", "billion", "trillion")
DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 12, 16)
_SIMPLE_FRACTIONS: dict[str, Ways] = {
    "5": ("a half", "one half", "half"),
    "25": ("a quarter", "one quarter", "one fourth"),
    "125": ("an eighth", "one eighth"),
    "375": ("three eighths",),
    "625": ("five eighths",),
    "875": ("seven eighths",),
    "75": ("three quarters", "three fourths"),
}


@cache
def name(number: int, kind: str = "cardinal") -> str:
    """The American name of a number below a thousand."""
    return " ".join(word for word in re.findall("[a-z]+", num2words(number, to=kind)) if word != "and")


def cardinal(number: int, locale: Locale) -> list[Ways]:
    """A whole number, in a piece for each group of thousands from 10,000 on."""
    if number < 10_000:
        return [either(_in_full(number, locale), _in_hundreds(number, locale), in_pairs(number))]
    pieces = _groups(number, locale)
    for scale in (2, 3):
        whole, rest = divmod(number, 1000**scale)
        places = f"{rest:0{3 * scale}}".rstrip("0")
        if 0 < whole < 1000 and 0 < len(places) <= 2:  # "one point five million"
            return [either(joined(*pieces), joined(name(whole), *decimals(places), SCALES[scale]))]
    return pieces


def _in_full(number: int, locale: Locale) -> Ways:
    return joined(*_groups(number, locale)) if number else ("zero", "nought")


def _groups(number: int, locale: Locale) -> list[Ways]:
    if number >= 1000 ** len(SCALES):
        raise StatementError(f"{number:,} is too large to say as a number.")
    pieces: list[Ways] = []
    for scale in reversed(range(len(SCALES))):
        if group := number // 1000**scale % 1000:
            ways = joined(_with_hundreds(group, locale), SCALES[scale])
            if not pieces and ways[0].startswith("one "):
                ways = either(ways, tuple("a" + way.removeprefix("one") for way in ways))
            pieces.append(joined(_and(locale), ways) if pieces and scale == 0 and group < 100 else ways)
    return pieces


def _and(locale: Locale) -> Ways:
    """Both "one hundred five" and "one hundred and five" are accepted everywhere."""
    return ("", "and") if locale.country in ("US", "CA", "MX") else ("and", "")


def _with_hundreds(number: int, locale: Locale) -> Ways:
    hundreds, rest = divmod(number, 100)
    if not hundreds:
        return (name(rest),)
    return joined(name(hundreds), "hundred", joined(_and(locale), name(rest)) if rest else "")


def _in_hundreds(number: int, locale: Locale) -> Ways:
    """As in "twelve hundred fifty"."""
    return _with_hundreds(number, locale) if number > 1000 and number // 100 % 10 else ()


def in_pairs(number: int) -> Ways:
    """As in "twelve fifty" and "four oh one", for the numbers that can be said so."""
    high, low = divmod(number, 100)
    return joined(name(high), two_digits(low)) if 0 < high < 100 and low else ()


def two_digits(number: int) -> Ways:
    """As the minutes of a time are said: "oh five", "thirty"."""
    return joined(("oh", "zero"), name(number)) if number < 10 else (name(number),)


def digit(character: str) -> Ways:
    return ZERO if character == "0" else (name(int(character)),)


def digits(characters: str) -> Ways:
    """One by one, with every nought said alike."""
    names = " ".join(digit(character)[0] for character in characters)
    return either(names, names.replace("zero", "oh"))


def decimals(places: str) -> list[Ways]:
    """The point and the digits after it."""
    if len(places) == 2 and places[0] != "0":
        return [joined("point", either(joined(*map(digit, places)), name(int(places))))]
    return [joined("point", digit(places[0])), *map(digit, places[1:])]


def decimal(whole: int, places: str, locale: Locale, *, measured: bool) -> list[Ways]:
    """A number with a point. A measure may lose its last zeros; section 4.10 is not section 4.1."""
    pieces = cardinal(whole, locale) if whole else [("zero", "", "oh", "nought")]
    if len(places) > 3:
        return [*pieces[:-1], joined(pieces[-1], "point"), *map(digit, places)]
    endings = joined(*decimals(places))
    if measured:
        short = places.rstrip("0")
        endings = either(endings, joined(*decimals(short)) if short else ("",) * bool(whole))
    simple = _SIMPLE_FRACTIONS.get(places.rstrip("0") if measured else places, ())
    if whole:
        return [*pieces[:-1], joined(pieces[-1], either(endings, joined("and", simple)))]
    of_a_unit = either(joined(simple, ("", "of one", "of a")), ("half a",) * ("half" in simple))
    return [either(joined(*pieces, endings), of_a_unit)]


def ordinal(number: int, locale: Locale) -> list[Ways]:
    *first, last = _groups(number, locale) if number else [("zero",)]
    ending = num2words(number, to="ordinal").replace("-", " ").split()[-1]
    return [*first, tuple(" ".join([*way.split()[:-1], ending]) for way in last)]


def year(number: int, locale: Locale) -> Ways:
    usual = in_pairs(number) if number % 1000 >= 10 else ()
    return either(usual, _in_hundreds(number, locale), *cardinal(number, locale))


def fraction(numerator: int, denominator: int) -> Ways:
    units = {2: ("half",), 4: ("quarter", "fourth")}.get(denominator, (name(denominator, "ordinal"),))
    if numerator == 1:
        ways = joined(("an" if denominator == 8 else "a", "one"), units)
        return either(ways, "half") if denominator == 2 else ways
    return joined(name(numerator), tuple(f"{unit}s" for unit in units))
