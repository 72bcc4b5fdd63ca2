"""Money, measures, ordinals and plain numbers."""

import re

from languages.es import numbers
from languages.es.numbers import Form
from languages.es.rules.figures import FIGURES, Figure, read_figure, unclear
from languages.es.rules.gender import HEADINGS, form_before_noun
from languages.es.rules.units import CURRENCIES, CURRENCY_SIGNS, PER_CENT, UNITS, Currency, Unit, currency
from languages.locales import Locale
from languages.parts import Part, StatementError
from languages.writing.ways import Match, Ways, any_of, either, follows, joined, part, precedes, rule, term

_SCALE = r"(?: (?P<scale>mil millones|millones|mill[oó]n|mil)\b(?: de\b(?= (?:d[oó]lares|pesos|euros|€)))?)?"
_CURRENCY = rf"(?P<currency>{any_of(CURRENCIES)})(?![^\W\d])"
_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 12, 16)


def _figure(match: Match, locale: Locale, *, is_rate: bool = False) -> Figure:
    # In "plan 2 500 €" and "$500 365 días", the space is between two numbers.
    if " " in match["figure"] and (
        follows(match, rf"\b(?:{HEADINGS}) |\d ")
        or (match[0][0] in "$€£" and match[0][-1].isdigit() and precedes(match, r" (?:d[ií]as|veces|horas)"))
    ):
        raise unclear(match["figure"], locale)
    return read_figure(match["figure"], locale, is_rate=is_rate)


def _number(figure: Figure, form: Form, *, measured: bool = True) -> list[Ways]:
    if figure.places:
        return numbers.decimal(figure.whole, figure.places, figure.mark, measured=measured)
    return numbers.cardinal(figure.whole, form)


def _counting(figure: Figure, unit: Unit, scale: str | None = None) -> list[Ways]:
    """A round million takes "de": "dos millones de pesos", but "dos millones cien pesos"."""
    if scale:
        scale = scale.lower().replace("millon", "millón").replace("millónes", "millones")
        link = "" if scale == "mil" else ("de", "")
        return [*_number(figure, Form.MASCULINE), (scale,), joined(link, unit.after(2))]
    is_round = figure.whole and figure.whole % 10**6 == 0 and not figure.places
    *pieces, last = _number(figure, unit.form)
    ways = unit.after(figure.count)
    if figure.places:  # "medio punto"
        ways = either(ways, unit.after(1))
    return [*pieces, last, joined(("de", "") if is_round else "", ways)]


def _money(figure: Figure, money: Currency, scale: str | None) -> list[Ways]:
    if scale or not figure.places:
        return _counting(figure, money.main, scale)
    if len(figure.places) > 2:
        return _fine_price(figure, money)
    cents = int(figure.places.ljust(2, "0"))
    change = joined(numbers.names(cents, Form.MASCULINE), money.hundredth.after(cents))
    as_decimal = joined(("punto", "coma"), numbers.places(figure.places), money.main.after(2)[0])
    if not figure.whole and cents:
        return [
            either(change, joined("cero", either(joined(money.main.after(0), "con", change), as_decimal)))
        ]
    *pieces, main = _counting(Figure(figure.whole), money.main)
    if not cents:
        return [*pieces, either(main, joined(main, ("con", "y"), change), as_decimal)]
    named = joined(main, ("con", "y", ""), either(change, numbers.name(cents)))
    unnamed = joined("con", numbers.name(cents), either(money.main.after(2)[0], ""))
    # "Doce cincuenta" is a price; "doscientos cincuenta" for 200.50 would be another sum.
    bare = joined(numbers.as_typed(f"{cents:02}"), ("", money.main.after(2)[0])) * (figure.whole % 100 > 0)
    return [*pieces, either(named, unnamed, as_decimal, bare)]


def _fine_price(figure: Figure, money: Currency) -> list[Ways]:
    """A price in parts of a cent, as of energy: $0.089 is also "ocho punto nueve centavos"."""
    *pieces, number = _number(figure, Form.ALONE)
    ways, cents, rest = (
        joined(number, money.main.after(2)),
        int(figure.places[:2]),
        figure.places[2:].rstrip("0"),
    )
    if figure.whole:
        return [*pieces, ways]
    in_cents = _number(Figure(cents, figure.mark, rest), Form.MASCULINE)
    return [either(ways, joined(*in_cents, money.hundredth.after(2)))]


@rule(rf"(?P<sign>{any_of(CURRENCY_SIGNS)}) ?(?P<minus>-)?{FIGURES}{_SCALE}(?: ?{_CURRENCY}(?! ?\d))?")
def money_after_its_sign(match: Match, locale: Locale) -> list[Part]:
    named = match["currency"] if match["sign"] == "$" else None  # "$500 USD" says which
    money = currency(named or match["sign"], locale)
    if (
        match["currency"]
        and not named
        and currency(match["currency"], locale).main.after(2)[-1] != (money.main.after(2)[-1])
    ):
        raise StatementError(f"“{match[0]}” names two currencies.")
    return term([("menos",)] * bool(match["minus"]) + _money(_figure(match, locale), money, match["scale"]))


@rule(rf"{FIGURES}{_SCALE} ?{_CURRENCY}(?!(?<=[$£€])\d|(?<=\$) \d|(?<=usd|mxn|eur) \d)")
def money_before_its_sign(match: Match, locale: Locale) -> list[Part]:
    return term(_money(_figure(match, locale), currency(match["currency"], locale), match["scale"]))


@rule(r"(?:con )?(?P<cents>\d\d)/100(?!\d)(?P<national>,? m\. ?n\b\.?)?")
def cents_as_on_a_cheque(match: Match, locale: Locale) -> list[Part]:
    """The end of "mil pesos 50/100 M.N."."""
    if not follows(match, r"\b(?:pesos?|d[oó]lar(?:es)?|euros?),? "):
        return []
    cents = int(match["cents"])
    change = joined(("con", ""), numbers.name(cents, Form.MASCULINE), Unit("centavo(s)").after(cents))
    as_typed = joined(("con", ""), numbers.as_typed(match["cents"]), ("sobre cien", "centésimos"))
    return term([joined(either(change, as_typed), ("", "moneda nacional") if match["national"] else "")])


@rule(rf"{FIGURES}{_SCALE} ?(?P<unit>{any_of(UNITS)})(?!\w)")
def measure(match: Match, locale: Locale) -> list[Part]:
    if len(match["unit"]) == 1 and match["unit"].isupper():  # flat 4H
        return []
    unit = UNITS[match["unit"].lower()]
    figure = _figure(match, locale, is_rate=unit is PER_CENT)
    if unit is PER_CENT and figure == Figure(100):
        return term([("cien por ciento", "cien por cien", "ciento por ciento")])
    return term(_counting(figure, unit, match["scale"]))


@rule(r"(?:(?P<whole>\d{1,3}) )?(?P<above>[1-9]\d?)/(?P<below>\d\d?)(?![\w/]|[.,]\d)")
def fraction(match: Match, locale: Locale) -> list[Part]:
    above, below = int(match["above"]), int(match["below"])
    if above >= below or below not in _DENOMINATORS:
        return []
    ways = numbers.fraction(above, below)
    if form_before_noun(match, 1) is Form.FEMININE and below == 2:
        ways = either("media", ways)
    return term([*numbers.cardinal(int(match["whole"])), joined("y", ways)] if match["whole"] else [ways])


@rule(
    r"(?P<whole>[1-9]\d{0,2})"
    r"(?P<ending>\.?[º°ª]|\.?er|e?r[oa]|[dtvnm][oa]|(?-i:[oa])(?=\.? [^\W\d]))(?![a-zñ\d])"
)
def ordinal(match: Match, locale: Locale) -> list[Part]:
    """Beyond the tenth, most say the plain number."""
    number, ending = int(match["whole"]), match["ending"].lower()
    form = Form.FEMININE if ending[-1] in "ªa" else Form.MASCULINE if ending[-1] == "r" else Form.ALONE
    if (
        form is Form.ALONE
        and precedes(match, " (?-i:[a-zñ])")
        and form_before_noun(match, 1) is Form.MASCULINE
    ):
        form = Form.MASCULINE
    ways = numbers.ordinal(number, form) if number <= numbers.LAST_ORDINAL else ()
    if ending == "°" and number > 10:
        return term(
            [either(joined(numbers.name(number, Form.MASCULINE), "grados"), ways, numbers.name(number))]
        )
    return term([either(ways, (numbers.name(number),) * (number > 10))])


@rule(rf"{FIGURES}{_SCALE}")
def number(match: Match, locale: Locale) -> list[Part]:
    """Bare digits may as well be a code, so they are left to that rule."""
    written = match["figure"]
    if not match["scale"] and (written.isdigit() or (" " in written and not written.endswith("000"))):
        return []
    figure = _figure(match, locale)
    if figure.mark == "," != locale.decimal_mark and re.fullmatch(r"\d+,\d+", written):  # "artículos 1,2"
        raise unclear(written, locale)
    if match["scale"]:
        return term(_counting(figure, Unit(""), match["scale"])[:-1])
    measured = not follows(match, rf"\b(?:{HEADINGS}) ") and form_before_noun(match, 2) is not Form.ALONE
    form = form_before_noun(match, figure.count)
    pieces = _number(figure, form, measured=measured)
    if form is not Form.ALONE and not figure.places and figure.whole % 10**6 == 0:
        pieces[-1] = joined(pieces[-1], ("de", ""))
    return term(pieces)


@rule(
    rf"(?:(?<=[^\W_]|[%¢€$])| )/ ?(?P<unit>{any_of(UNITS)})(?!\w)|(?<=por )(?P<named>{any_of(UNITS)})(?!\w)"
)
def rate(match: Match, locale: Locale) -> list[Part]:
    """A unit with no number of its own: "$5/mes", "por kWh"."""
    unit = UNITS[(match["unit"] or match["named"]).lower()]
    if match["named"]:
        return [part(unit.after(1))] * (len(match["named"]) > 1)
    links = ("por", "a la" if unit.form is Form.FEMININE else "al", "cada")
    return term([joined(links, unit.after(1))])
