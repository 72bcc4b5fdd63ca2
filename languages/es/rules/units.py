"""Currencies and units as they are written and said."""

import re
from dataclasses import dataclass
from typing import TypeVar

from anyascii import anyascii

from languages.es.numbers import Form
from languages.locales import Locale
from languages.vocabulary import word_set
from languages.writing.ways import Ways, any_of, either


@dataclass(frozen=True)
class Unit:
    ways: str  # such as "dólar(es) canadiense(s)|dólar(es)"
    form: Form = Form.MASCULINE

    def after(self, count: int) -> Ways:
        ways = re.sub(r"\((\w+)\)", "" if count == 1 else r"\1", self.ways)
        return tuple(ways.replace("ónes", "ones").split("|"))


@dataclass(frozen=True)
class Currency:
    main: Unit
    hundredth: Unit = Unit("centavo(s)")


T = TypeVar("T")


def _by_spelling(entries: list[tuple[str, T]]) -> dict[str, T]:
    """Accents are often left off."""
    return {
        written: value
        for spellings, value in entries
        for spelling in spellings.split(",")
        for written in either(spelling, anyascii(spelling) if spelling.isalpha() else ())
    }


_DOLLAR, _PESO = Currency(Unit("dólar(es)")), Currency(Unit("peso(s)"))
_US_DOLLAR = Currency(Unit("dólar(es) estadounidense(s)|dólar(es) americano(s)|dólar(es)"))
CURRENCY_SIGNS = _by_spelling(
    [
        ("$", _DOLLAR),
        ("us$,u$s,usd,usd$", _US_DOLLAR),
        ("mx$,mxn,mxn$", Currency(Unit("peso(s) mexicano(s)|peso(s)"))),
        ("c$,cad", Currency(Unit("dólar(es) canadiense(s)|dólar(es)"))),
        ("€,eur", Currency(Unit("euro(s)"), Unit("céntimo(s)|centavo(s)"))),
        ("£,gbp", Currency(Unit("libra(s)|libra(s) esterlina(s)", Form.FEMININE), Unit("penique(s)"))),
    ]
)
CURRENCIES = CURRENCY_SIGNS | _by_spelling(
    [
        ("dólar,dólares,dlls,dls", _DOLLAR),
        ("peso,pesos", _PESO),
        ("m.n.,m. n.,m.n,pesos m.n.,pesos m.n", Currency(Unit("peso(s)|peso(s) moneda nacional"))),
        ("euro,euros", CURRENCY_SIGNS["€"]),
    ]
)


def currency(written: str, locale: Locale) -> Currency:
    return _PESO if written == "$" and locale.country == "MX" else CURRENCIES[written.lower()]


PER_CENT = Unit("por ciento", Form.ALONE)
UNITS = _by_spelling(
    [
        ("%,por ciento", PER_CENT),
        ("¢,ctvs,centavo,centavos", Unit("centavo(s)")),
        ("cts,céntimo,céntimos", Unit("céntimo(s)")),
        ("lb,lbs", Unit("libra(s)", Form.FEMININE)),
        ("oz", Unit("onza(s)", Form.FEMININE)),
        ("kg", Unit("kilogramo(s)|kilo(s)")),
        ("g,gr", Unit("gramo(s)")),
        ("mg", Unit("miligramo(s)")),
        ("l,lt,lts", Unit("litro(s)")),
        ("gal", Unit("galón(es)")),
        ("ml", Unit("mililitro(s)")),
        ("km", Unit("kilómetro(s)")),
        ("m,mts", Unit("metro(s)")),
        ("cm", Unit("centímetro(s)")),
        ("mm", Unit("milímetro(s)")),
        ("ft", Unit("pie(s)")),
        ("m²,m2", Unit("metro(s) cuadrado(s)")),
        ("m³,m3", Unit("metro(s) cúbico(s)")),
        ("ft²,pies²", Unit("pie(s) cuadrado(s)")),
        ("mph", Unit("milla(s) por hora", Form.FEMININE)),
        ("km/h", Unit("kilómetro(s) por hora")),
        ("kw", Unit("kilovatio(s)|kilowatt(s)")),
        ("kwh", Unit("kilovatio(s) hora|kilovatio(s) por hora|kilowatt(s) hora|kilovatio(s)")),
        ("mwh", Unit("megavatio(s) hora|megawatt(s) hora")),
        ("mb", Unit("megabyte(s)|mega(s)")),
        ("gb", Unit("gigabyte(s)|giga(s)")),
        ("mbps", Unit("megabit(s) por segundo|mega(s)")),
        ("gbps", Unit("gigabit(s) por segundo|giga(s)")),
        ("°c,ºc", Unit("grado(s) centígrado(s)|grado(s) celsius|grado(s)")),
        ("°f,ºf", Unit("grado(s) fahrenheit|grado(s)")),
        ("min,minuto,minutos", Unit("minuto(s)")),
        ("h,hr,hrs,hs,hora,horas", Unit("hora(s)", Form.FEMININE)),
        ("día,días", Unit("día(s)")),
        ("sem,semana,semanas", Unit("semana(s)", Form.FEMININE)),
        ("mes,meses", Unit("mes(es)")),
    ]
) | dict.fromkeys(("año", "años"), Unit("año(s)"))  # which is another word without its tilde

# A number's unit in words is one of these, before any of the qualifiers: "diez días hábiles consecutivos".
PERIODS = word_set("minuto hora día noche semana quincena mes bimestre trimestre semestre año")
_THINGS = word_set("""
    segundo dólar peso euro libra centavo céntimo pago cuota plazo prima ciclo período periodo mensualidad
    onza litro milla kilómetro metro kilo tonelada grado unidad kilovatio punto
""")
COUNTED = {"por ciento", "vez", "veces", "galón", "galones"} | {
    form for word in PERIODS | _THINGS for form in (word, word + ("s" if word[-1] in "aeiou" else "es"))
}
_QUALIFIERS = (
    r"(?:hábil|laboral|natural|mensual|semanal|quincenal|trimestral|anual|igual|adicional|porcentual)(?:es)?"
    r"|(?:consecutiv|corrid|seguid|complet|diari|cuadrad|cúbic|mexican|american)[oa]s?"
    r"|(?:laborable|calendario|estadounidense)s?"
)
UNIT_IN_WORDS = rf"(?:de )?{any_of(COUNTED)}(?: (?:{_QUALIFIERS})){{0,3}}"
