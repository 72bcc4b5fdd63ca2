"""Money, measures and plain numbers."""

import re

from languages.en import numbers
from languages.en.rules.units import CURRENCIES, MULTIPLIERS, UNITS, Currency, Unit
from languages.locales import Locale
from languages.parts import Part, StatementError
from languages.writing.ways import (
    Match,
    Ways,
    any_of,
    either,
    follows,
    joined,
    led_by,
    part,
    precedes,
    rule,
    term,
)

_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})++(?!\d)"
_PLACES = r"(?:\.(?P<places>\d++))?(?![.,]\d)"
_NUMBER = rf"(?=\.?\d)(?P<whole>{_GROUPED}|\d*+){_PLACES}"
_SPACED = r"[1-9]\d{0,2}(?: \d{3}){1,5}(?![\d/:-])"
_END = r"(?![a-z\d²³])"
_SCALE = rf"(?:(?:[ -](?=[a-z]{{2}}|[km]))?(?P<scale>{any_of(MULTIPLIERS)}){_END})?"
_SCALE_IN_WORDS = r"(?:[ -](?P<scale>hundred|thousand|[mb]illion|trillion)\b)?"
_CURRENCY = any_of(CURRENCIES)
_SYMBOL = any_of(written for written in CURRENCIES if not written.startswith(("dollar", "euro")))


def _whole(match: Match) -> int:
    return int(match["whole"].replace(",", "") or 0)


def _number(match: Match, locale: Locale, *, measured: bool) -> list[Ways]:
    if match["places"]:
        pieces = numbers.decimal(_whole(match), match["places"], locale, measured=measured)
    elif re.fullmatch(r"0\d{1,5}", match["whole"]):  # as on a meter
        pieces = [
            either(
                numbers.digits(match["whole"]), joined(("", "oh"), *numbers.cardinal(_whole(match), locale))
            )
        ]
    else:
        pieces = numbers.cardinal(_whole(match), locale)
        # "per thousand dollars"
        if follows(match, r"\b(?:a|per|each|every) ") and _whole(match) in (100, 1000):
            pieces = [either(*pieces, pieces[0][0].removeprefix("one "))]
    return [*pieces, MULTIPLIERS[match["scale"].lower()]] if match["scale"] else pieces


def _measure(match: Match, unit: Unit, locale: Locale) -> list[Ways]:
    count = 2 if match["places"] or match["scale"] else _whole(match)
    ways = unit.after(count)
    as_typed = [way for way in ways if match[0].lower().endswith(way)]  # "a 30-day notice"
    *pieces, last = _number(match, locale, measured=True)
    if _shares_its_unit(match):
        return [*pieces, joined(last, either(ways, ""))]
    return [*pieces, last, either(*as_typed, ways)]


def _shares_its_unit(match: Match) -> bool:
    """In "$100,000/$300,000" and "5% to 8%" the unit may be said once. "$100/$20" would then be $120."""
    if not (sign := re.search("[$£€%]", match[0])):
        return False
    link = "(?: ?[/-] ?| to | or " + "| and " * follows(match, "between ") + ")"
    figure = f"{_NUMBER}%" if sign[0] == "%" else rf"{re.escape(sign[0])}?{_NUMBER}{_SCALE}"
    if not (other := re.compile(link + figure, re.IGNORECASE).match(match.string, match.end())):
        return False
    if other.groupdict().get("scale"):
        return sign[0] in other[0]
    runs_on = match["scale"] or any(
        _whole(match) % size == 0 and _whole(other) < size for size in (10, 100, 1000)
    )
    return not runs_on and (sign[0] in other[0] or other[0].startswith("/"))


def _fine_price(whole: int, places: str, currency: Currency, small: Unit) -> Ways:
    """A price in parts of a cent, as of fuel: $0.089 is "eight point nine cents"."""
    cents, rest = int(places[:2]), places[2:].rstrip("0")
    in_cents = joined(numbers.name(cents), joined("point", numbers.digits(rest)) if rest else "")
    main, figures = currency.main.after(2)[0], joined("point", numbers.digits(places))
    if not whole:
        return either(joined(in_cents, small.after(2)), joined(("zero", "", "oh", "nought"), figures, main))
    units = numbers.name(whole)
    with_change = joined(units, currency.main.after(whole)[0], ("and", ""), in_cents, small.after(2)[0])
    as_at_a_pump = (
        joined(units, numbers.two_digits(cents), ("", "point"), numbers.digits(rest)) if rest else ()
    )
    return either(joined(units, figures, main), with_change, as_at_a_pump)


def _money(match: Match, currency: Currency, locale: Locale) -> list[Ways]:
    whole, places = _whole(match), match["places"] or ""
    if currency is CURRENCIES["€"] and 0 < whole < 1000 and len(places) == 3 and places.endswith("0"):
        _unclear(match, locale)  # most who pay in euros write 1.200 for twelve hundred
    if currency.hundredth and whole < 10 and 2 < len(places) <= 6 and not match["scale"]:
        return [_fine_price(whole, places, currency, currency.hundredth)]
    if whole == 1 and not (match["scale"] or places or _shares_its_unit(match)):
        return [("one", "a"), currency.main.after(1)]
    whole_and_shared = not places.strip("0") and _shares_its_unit(match)
    if match["scale"] or whole_and_shared or not 0 < len(places) <= 2 or currency.hundredth is None:
        return _measure(match, currency.main, locale)
    cents = int(places.ljust(2, "0"))
    main, small = currency.main.after(whole), currency.hundredth.after(cents)
    change = joined(numbers.name(cents), small)
    as_decimal = joined(joined(*numbers.decimals(places)), currency.main.after(2)[0])
    if not whole and cents:
        in_full = joined("zero", main[0], ("and", ""), change)
        return [either(change, in_full, joined(("zero", "nought", ""), as_decimal))]
    change = either(change, ("no cents",) * (not cents and "cents" in small))
    unnamed = joined(main, numbers.name(cents)) if cents else ()  # "twelve pounds fifty"
    endings = either(() if cents else main, joined(main, ("and", ""), change), unnamed, as_decimal)
    pieces = numbers.cardinal(whole, locale)
    # "Twelve fifty" is a price; "one hundred fifty" for 100.50 would be another sum.
    if cents and (
        bare := (numbers.name(whole),) if whole < 100 else numbers.in_pairs(whole) * (whole < 1000)
    ):
        return [either(joined(*pieces, endings), joined(bare, numbers.two_digits(cents)))]
    return [*pieces, endings]


@rule(
    rf"(?P<currency>{_SYMBOL}) ?(?P<minus>-)?{_NUMBER}{_SCALE}"
    rf"(?: (?P<again>{_CURRENCY}|pounds?)(?![a-z]|[ -]?\d))?"
)
def money_after_its_sign(match: Match, locale: Locale) -> list[Part]:
    currency = CURRENCIES[match["currency"].lower()]
    if match["currency"] == "$":  # "$500 CAD" says which dollar
        currency = CURRENCIES.get((match["again"] or "$").lower(), currency)
    pieces = [("minus", "negative")] * bool(match["minus"]) + _money(match, currency, locale)
    return term(_after_any_slash(match, pieces))


def _after_any_slash(match: Match, pieces: list[Ways]) -> list[Ways]:
    divided = follows(match, r"[\dkm%] ?/ ?") and not match["places"]
    return led_by(("", "slash", "over"), pieces) if divided else pieces


@rule(rf"{_NUMBER}{_SCALE}[ -]?(?P<currency>{_CURRENCY})(?![a-z]|(?<=[$£€₹¥])\.?\d|(?<=usd|gbp|eur) \d)")
def money_before_its_sign(match: Match, locale: Locale) -> list[Part]:
    return term(_money(match, CURRENCIES[match["currency"].lower()], locale))


@rule(r"(?P<first>dollars )?(?:and|&) (?P<cents>\d\d|no|xx)/100(?:ths)?(?(first)(?: cents)?| dollars)\b")
def cents_as_on_a_cheque(match: Match, locale: Locale) -> list[Part]:
    """The end of "Ten and 50/100 Dollars". It joins the term that the words before it begin."""
    cents = int(match["cents"]) if match["cents"].isdigit() else 0
    count = (numbers.name(cents),) if cents else ("no", "zero", "zero zero")
    change = joined("and", count, ("hundredths", "one hundredths", "over one hundred", "cents"))
    as_typed = joined("dollars", change) if match["first"] else joined(change, "dollars")
    in_cents = joined("dollars and", count, "cent" if cents == 1 else "cents")
    return [part(either(() if cents else "dollars", in_cents, as_typed))]


@rule(rf"{_NUMBER}{_SCALE_IN_WORDS}[ -]?(?P<unit>{any_of(UNITS)}){_END}")
def measure(match: Match, locale: Locale) -> list[Part]:
    if match["unit"] in ("P", "H") or match[0].endswith(" p"):  # flat 4H, 4 p.a.
        return []
    return term(_after_any_slash(match, _measure(match, UNITS[match["unit"].lower()], locale)))


@rule(
    r"(?:(?P<whole>\d{1,3})[ -])?(?P<above>\d\d?)/(?P<below>\d\d?)(?:(?:nd|rd|th)s?)?"
    rf"(?: ?(?P<unit>{any_of(UNITS)}))?(?![\w/]|\.\d)"
)
def fraction(match: Match, locale: Locale) -> list[Part]:
    above, below = int(match["above"]), int(match["below"])
    if not 0 < above < below or below not in numbers.DENOMINATORS or match["above"].startswith("0"):
        return []
    ways = numbers.fraction(above, below)
    pieces = [*numbers.cardinal(_whole(match), locale), joined("and", ways)] if match["whole"] else [ways]
    if match["unit"]:
        unit = UNITS[match["unit"].lower()]
        pieces.append(unit.after(2) if match["whole"] else joined(("", "a", "an", "of a"), unit.after(1)))
    return term(pieces)


@rule(rf"1/(?P<whole>[1-9]\d\d?)(?:st|nd|rd|th){_END}")
def small_fraction(match: Match, locale: Locale) -> list[Part]:
    """As in "1/365th of the premium"."""
    return term([("one",), *numbers.ordinal(_whole(match), locale)])


@rule(rf"(?P<whole>{_GROUPED}|\d{{1,12}})(?:st|nd|rd|th){_END}")
def ordinal(match: Match, locale: Locale) -> list[Part]:
    return term(numbers.ordinal(_whole(match), locale))


@rule(rf"{_NUMBER}{_SCALE_IN_WORDS}(?!\d)")
def number(match: Match, locale: Locale) -> list[Part]:
    """Bare digits may as well be a code, so they are left to that rule."""
    adjective = match.string[match.end() : match.end() + 4]
    if match[0].isdigit() and not (adjective[:1] == "-" and adjective[1:].isalpha() and adjective.islower()):
        return []
    if match[0].startswith(".") and follows(match, r"[\w)]"):  # a full stop with no space after it
        return []
    pieces = _number(match, locale, measured="," in match[0] or precedes(match, r"\) (?:dollars|percent)"))
    if sign := re.search(r"([$£€])[\d,]+/$", match.string[: match.start()][-20:]):  # "$25,000/50,000"
        pieces[-1] = joined(pieces[-1], either("", CURRENCIES[sign[1]].main.after(2)))
    return term(_after_any_slash(match, pieces))


@rule(rf"(?!401k){_NUMBER}(?P<scale>k){_END}", flags=0)
def thousands(match: Match, locale: Locale) -> list[Part]:
    return term(_number(match, locale, measured=True))


def _unclear(match: Match, locale: Locale) -> list[Part]:
    raise StatementError(
        f"“{match[0]}” could be read as one number or as two. Write a point before decimals, "
        "commas between thousands, and a comma and a space between two numbers."
    )


stray_comma = rule(r"\d++(?:\.\d++)?,\d[\d,.]{0,20}(?<=\d)")(_unclear)
spaced_money = rule(
    rf"{_SYMBOL} ?{_SPACED}(?! (?:days|weeks|months)\b)|{_SPACED}(?:[.,]\d\d)? ?{_CURRENCY}(?![a-z\d])"
)(_unclear)
