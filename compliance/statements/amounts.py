"""Money, measures and plain numbers."""

from compliance.engine.statement import Part, StatementError
from compliance.statements import numbers
from compliance.statements.locales import Locale
from compliance.statements.units import CURRENCIES, MULTIPLIERS, UNITS, Currency, Unit
from compliance.statements.ways import Match, Ways, any_of, either, follows, joined, part, rule, term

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
    else:
        pieces = numbers.cardinal(_whole(match), locale)
    return [*pieces, MULTIPLIERS[match["scale"].lower()]] if match["scale"] else pieces


def _measure(match: Match, unit: Unit, locale: Locale) -> list[Ways]:
    count = 2 if match["places"] or match["scale"] else _whole(match)
    ways = unit.after(count)
    as_typed = [way for way in ways if match[0].lower().endswith(way)]  # "a 30-day notice"
    return [*_number(match, locale, measured=True), either(*as_typed, ways)]


def _money(match: Match, currency: Currency, locale: Locale) -> list[Ways]:
    whole, places = _whole(match), match["places"] or ""
    if currency is CURRENCIES["€"] and 0 < whole < 1000 and len(places) == 3 and places.endswith("0"):
        _unclear(match, locale)  # most who pay in euros write 1.200 for twelve hundred
    if whole == 1 and not (match["scale"] or places):
        return [("one", "a"), currency.main.after(1)]
    if match["scale"] or not 0 < len(places) <= 2 or currency.hundredth is None:
        return _measure(match, currency.main, locale)
    cents = int(places.ljust(2, "0"))
    main, small = currency.main.after(whole), currency.hundredth.after(cents)
    change = joined(numbers.name(cents), small)
    as_decimal = joined(joined(*numbers.decimals(places)), currency.main.after(2)[0])
    if not whole and cents:
        in_full = joined("zero", main[0], ("and", ""), change)
        return [either(change, in_full, joined(("zero", "nought", ""), as_decimal))]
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
    return term([("minus", "negative")] * bool(match["minus"]) + _money(match, currency, locale))


@rule(rf"{_NUMBER}{_SCALE}[ -]?(?P<currency>{_CURRENCY})(?![a-z]|(?<=[$£€₹¥])\.?\d|(?<=usd|gbp|eur) \d)")
def money_before_its_sign(match: Match, locale: Locale) -> list[Part]:
    return term(_money(match, CURRENCIES[match["currency"].lower()], locale))


@rule(r"(?:and|&) (?P<cents>\d\d|no|xx)/100(?:ths)? dollars\b")
def cents_as_on_a_cheque(match: Match, locale: Locale) -> list[Part]:
    """The end of "Ten and 50/100 Dollars". It joins the term that the words before it begin."""
    cents = int(match["cents"]) if match["cents"].isdigit() else 0
    count = (numbers.name(cents),) if cents else ("no", "zero", "zero zero")
    as_typed = joined("and", count, ("hundredths", "one hundredths", "over one hundred", "cents"), "dollars")
    in_cents = joined("dollars and", count, "cent" if cents == 1 else "cents")
    return [part(either(() if cents else "dollars", in_cents, as_typed))]


@rule(rf"{_NUMBER}{_SCALE_IN_WORDS}[ -]?(?P<unit>{any_of(UNITS)}){_END}")
def measure(match: Match, locale: Locale) -> list[Part]:
    if match["unit"] in ("P", "H") or match[0].endswith(" p"):  # flat 4H, 4 p.a.
        return []
    return term(_measure(match, UNITS[match["unit"].lower()], locale))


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
    return term(_number(match, locale, measured="," in match[0]))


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
