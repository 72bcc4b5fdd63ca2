"""Currencies, units and multipliers as they are written and said."""

from dataclasses import dataclass

from languages.vocabulary import word_set
from languages.writing.ways import Ways, any_of, either


def _counted(ways: str) -> tuple[Ways, Ways]:
    """The singular and plural ways in a list such as "mile(s) per hour|m. p. h."."""
    singular = ways.replace("(s)", "").replace("(feet)", "foot").replace("(pence)", "penny")
    plural = ways.replace("(s)", "s").replace("(feet)", "feet").replace("(pence)", "pence")
    return tuple(singular.split("|")), tuple(plural.split("|"))


@dataclass(frozen=True)
class Unit:
    ways: str

    def after(self, count: float) -> Ways:
        """The singular is always accepted, for "a five hundred dollar fee"."""
        singular, plural = _counted(self.ways)
        return singular if count == 1 else either(plural, singular)


@dataclass(frozen=True)
class Currency:
    main: Unit
    hundredth: Unit | None


_CENT, _PENNY = Unit("cent(s)"), Unit("(pence)|pence|p.")


def _dollar(country: str) -> Currency:
    return Currency(Unit(f"{country} dollar(s)|dollar(s)"), _CENT)


CURRENCIES = {
    written: currency
    for spellings, currency in [
        ("$ dollar dollars", Currency(Unit("dollar(s)"), _CENT)),
        ("us$ usd", _dollar("u. s.")),
        ("c$ ca$ cad", _dollar("canadian")),
        ("a$ au$ aud", _dollar("australian")),
        ("nz$ nzd", _dollar("new zealand")),
        ("£ gbp", Currency(Unit("pound(s)|pound(s) sterling"), _PENNY)),
        ("€ eur euro euros", Currency(Unit("euro(s)"), _CENT)),
        ("₹ inr", Currency(Unit("rupee(s)"), None)),
        ("¥ jpy", Currency(Unit("yen"), None)),
    ]
    for written in spellings.split()
}

_PERIODS = {"hour": "hr h", "minute": "min", "day": "", "week": "wk", "month": "mo mth", "year": "yr"}

UNITS = {
    written: Unit(ways)
    for spellings, ways in [
        ("%,percent,per cent,pct", "percent|per cent"),
        ("¢,cent,cents", "cent(s)"),
        ("p,pence", _PENNY.ways),
        ("pound,pounds", "pound(s)"),
        ("lb,lbs", "pound(s)"),
        ("oz", "ounce(s)"),
        ("kg", "kilogram(s)|kilo(s)|k. g."),
        ("mg", "milligram(s)|m. g."),
        ("ml", "milliliter(s)|m. l."),
        ("gal", "gallon(s)"),
        ("mi,mile,miles", "mile(s)"),
        ("km", "kilometer(s)|k. m."),
        ("cm", "centimeter(s)|c. m."),
        ("mm", "millimeter(s)|m. m."),
        ("ft", "(feet)"),
        ("sq ft,sq. ft,sqft,ft²", "square (feet)"),
        ("sq m,sq. m,sqm,m²", "square meter(s)|meter(s) squared"),
        ("cu ft,cu. ft,ft³", "cubic (feet)"),
        ("m³", "cubic meter(s)|meter(s) cubed"),
        ("mph", "mile(s) per hour|mile(s) an hour|m. p. h."),
        ("km/h,kph", "kilometer(s) per hour|kilometer(s) an hour|k. p. h."),
        ("kw", "kilowatt(s)|k. w."),
        ("kwh", "kilowatt hour(s)|k. w. h."),
        ("mwh", "megawatt hour(s)|m. w. h."),
        ("therm,therms", "therm(s)"),
        ("ccf", "c. c. f.|hundred cubic (feet)"),
        ("mcf", "m. c. f.|thousand cubic (feet)"),
        ("kva", "k. v. a.|kilovolt ampere(s)"),
        ("bps", "basis point(s)|b. p. s.|bips"),
        ("mb", "megabyte(s)|meg(s)|m. b."),
        ("gb", "gigabyte(s)|gig(s)|g. b."),
        ("mbps", "megabit(s) per second|megabit(s)|meg(s)|m. b. p. s."),
        ("gbps", "gigabit(s) per second|gigabit(s)|gig(s)|g. b. p. s."),
        ("°", "degree(s)"),
        ("°f", "degree(s) fahrenheit|degree(s) f.|degree(s)"),
        ("°c", "degree(s) celsius|degree(s) centigrade|degree(s) c.|degree(s)"),
        *(
            (",".join(f"{form},{form}s" for form in [period, *short.split()]), f"{period}(s)")
            for period, short in _PERIODS.items()
        ),
    ]
    for written in spellings.split(",")
}

# A number's unit in words is one of these, after any of the qualifiers: "ten consecutive business days".
PERIODS = word_set("minute hour day night week fortnight month quarter year annum")
_THINGS = word_set("""
    second dollar pound euro cent payment repayment installment instalment premium cycle period
    ounce gallon liter litre mile kilometer kilometre meter metre acre ton degree unit therm kilowatt point
""")
_IRREGULAR = {"pence", "percent", "per cent", "feet"}
COUNTED = _IRREGULAR | {word + ending for word in PERIODS | _THINGS for ending in ("", "s")}
_QUALIFIERS = word_set("""
    business working work calendar banking billing school court clear full whole complete consecutive
    continuous successive equal further additional more hourly daily weekly fortnightly monthly quarterly
    annual yearly square cubic kilowatt percentage basis
""")
UNIT_IN_WORDS = rf"(?:{any_of(_QUALIFIERS)} ){{0,3}}{any_of(COUNTED)}"

MULTIPLIERS: dict[str, Ways] = {
    "k": ("thousand", "k."),
    "m": ("million",),
    "mm": ("million",),
    "b": ("billion",),
    "bn": ("billion",),
    **{word: (word,) for word in ("hundred", "thousand", "million", "billion", "trillion")},
}
