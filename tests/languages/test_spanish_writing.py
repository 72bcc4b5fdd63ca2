"""How Spanish is read: the spoken form, the other usual ways, and what is refused."""

import datetime
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import languages
from compliance.engine.statement import StatementError
from compliance.statements import spoken_form
from compliance.statements.parsing import read_text

LOCALES = [locale.tag for locale in languages.of("es").locales]


def rows(table):
    return [line.strip().split(" | ") for line in table.strip().splitlines()]


def ways_of(text, locale):
    return {" ".join(sum(way, ())) for way in product(*(part.ways for part in read_text(text, locale).parts))}


SPOKEN = """
    US | $1,250.50 | [mil doscientos cincuenta dólares con cincuenta centavos]
    MX | $1,250.50 | [mil doscientos cincuenta pesos con cincuenta centavos]
    ES | 1.250,50 € | [mil doscientos cincuenta euros con cincuenta céntimos]
    ES | 1\u00a0250,50 € | [mil doscientos cincuenta euros con cincuenta céntimos]
    ES | 1 250 € | [mil doscientos cincuenta euros]
    US | $1.250,50 | [mil doscientos cincuenta dólares con cincuenta centavos]
    ES | 1.250 € | [mil doscientos cincuenta euros]
    MX | $500 USD | [quinientos dólares estadounidenses]
    US | $500 dólares al mes | [quinientos dólares] [al mes]
    US | $1 | [un dólar]
    US | $31.21 | [treinta y un dólares con veintiún centavos]
    US | $21,000 | [veintiún mil dólares]
    US | $100 o $101 | [cien dólares] o [ciento un dólares]
    US | $1,000,000 | [un millón de dólares]
    US | $2,000,100 | [dos millones cien dólares]
    US | $1,500,000,000 | [mil quinientos millones de dólares]
    ES | 2,5 millones de euros | [dos coma cinco millones de euros]
    ES | 201 £ | [doscientas una libras]
    ES | 0,15 €/kWh | [quince céntimos] [por kilovatio hora]
    MX | $1,200.50 (mil doscientos pesos 50/100 M.N.) | [mil doscientos pesos con cincuenta centavos]
    US | 6.125% | [seis punto ciento veinticinco por ciento]
    ES | 21 % de IVA | [veintiuno por ciento] de iva
    US | 21 días y 21 horas | [veintiún días] y [veintiuna horas]
    US | 200 personas | [doscientas] personas
    US | 1 cuota, 1 problema, 1 gal | [una cuota] [un] problema [un galón]
    US | el artículo 21 establece | el artículo [veintiuno] establece
    US | treinta (30) dias habiles | [treinta días hábiles]
    US | treinta y cinco (5) | [treinta y cinco] [cinco]
    US | 1er pago, 2da cuota, 1.º piso, 3.º B | [primer pago] [segunda cuota] [primer] piso [tercero] be
    US | 13.ª, 18º, 40.º | [decimotercera] [decimoctavo] [cuadragésimo]
    US | 1/2 hora | [media hora]
    US | 10-15 días | [diez] a [quince días]
    US | 03/04/2027 | [cuatro de marzo de dos mil veintisiete]
    MX | 03/04/2027 | [tres de abril de dos mil veintisiete]
    GB | 03/04/2027 por $5 | [tres de abril de dos mil veintisiete] por [cinco dólares]
    MX | 2027-01-01 | [primero de enero de dos mil veintisiete]
    ES | 2027-01-01 | [uno de enero de dos mil veintisiete]
    US | 1.º de mayo del 1999 | [primero de mayo de mil novecientos noventa y nueve]
    US | del 1 al 15 de marzo | del [primero] al [quince de marzo]
    US | el March 4 | el [cuatro de marzo]
    US | en marzo 4 personas | en marzo [cuatro] personas
    MX | a las 3:30 p. m. | a las [tres y media de la tarde]
    MX | a la 1:00 | a la [una]
    ES | a las 15.30 h | a las [quince treinta]
    ES | durante 1,5 horas | durante [uno coma cinco horas]
    US | póliza No. AB-1204 | póliza número [a be uno dos cero cuatro]
    ES | DNI 1234567Z | de ene i [uno dos tres cuatro cinco seis siete zeta]
    US | tarjeta ****4417 | tarjeta con terminación [cuatro cuatro uno siete]
    US | cláusula 4.2.10, capítulo IV | cláusula [cuatro punto dos punto diez] capítulo [cuatro]
    US | Sr. Núñez, EE. UU., SNAP, SSI | señor núñez estados unidos snap ese ese i
    ES | C/ Mayor n.º 21 | calle mayor número [veintiuno]
    US | Me declaro apto. Acepto | [me declaro] apto [acepto]
    US | pagaré no 5 sino 6 | pagaré no [cinco] sino [seis]
    US | No. 5 días son pocos | no [cinco días] son pocos
    US | ¿No está? ¡Sí, estoy de acuerdo! | no está [sí] [estoy de acuerdo]
    US | NO ACEPTO EL PLAN | [no acepto] el plan
    US | no lo autorizo | [no lo autorizo]
    US | una casa por un año | una casa por [un año]
    US | dos mil un pesos cada mes | [dos mil un pesos] [cada mes]
    US | Nu\u0301n\u0303ez | núñez
    US | ana@luz.mx | ana arroba luz punto eme equis
"""


@pytest.mark.parametrize(("country", "written", "spoken"), rows(SPOKEN))
def test_the_spoken_form(country, written, spoken):
    assert spoken_form(read_text(written, f"es-{country}")) == spoken


ALSO = """
    $12.50 | doce cincuenta
    $12.50 | doce con cincuenta
    $12.05 | doce dólares y cinco centavos
    $21 | veintiuno dólares
    $0.089 | ocho punto nueve centavos
    2.5% | dos y medio por ciento
    4 de marzo de 2027 | cuatro de marzo del veinte veintisiete
    1 de marzo | uno de marzo
    3:45 pm | cuatro menos cuarto de la tarde
    3:45 pm | un cuarto para las cuatro de la tarde
    15:00 | tres de la tarde
    póliza 4417 | póliza cuarenta y cuatro diecisiete
    cuenta 30 15 00 12 | cuenta treinta quince cero cero doce
    V-2 | uve guion dos
    informado/a | informada
    el/la tutor(a) | la tutora
"""


@pytest.mark.parametrize(("written", "way"), rows(ALSO))
def test_another_usual_way_is_accepted(written, way):
    assert way in ways_of(written, "es-US")


REFUSED = """
    US | $1.250 | more than one number
    ES | 1,250 € | more than one number
    US | 6,125 % | more than one number
    US | $1,25,0 | more than one number
    US | artículos 1,2 y 3 | more than one number
    US | $500 365 días | more than one number
    US | €5 pesos | two currencies
    MX | 02/30/2027 | not a date
    US | 31 de abril | not a date
    US | el 3/4 | a date or a fraction
    US | 13:00 pm | not a time
    US | Иван | read aloud in Spanish
"""


@pytest.mark.parametrize(("country", "written", "reason"), rows(REFUSED))
def test_what_could_be_misread_is_refused(country, written, reason):
    with pytest.raises(StatementError, match=reason):
        read_text(written, f"es-{country}")


ROUND = {a * 10**b + c for a in (1, 21, 200) for b in range(3, 10) for c in (0, 1, 20, 100, 1000)}
FAMILIES = {
    "counts": [f"{number:,} casas" for number in {*range(0, 1300, 3), *ROUND}],
    "sums": [
        f"${whole:,}.{cents:02}"
        for whole in (0, 1, 2, 12, 20, 21, 30, 31, 35, 100, 101, 105, 120, 121, 200, 250, 1000, 1200, 1250)
        for cents in (0, 1, 5, 12, 20, 21, 25, 50)
    ],
    "rates": [f"{hundredths / 100:g}%" for hundredths in range(1, 400)],
    "codes": [f"A{digits:04}" for digits in range(0, 10_000, 41)] + [f"A{digits}" for digits in range(320)],
    "grouped codes": [f"A{a}-{b}" for a in (20, 200, 1000) for b in (6, 70)] + ["A26", "A270", "A1006"],
    "days": [f"{datetime.date(2028, 1, 1) + datetime.timedelta(days):%d/%m/%Y}" for days in range(0, 366, 2)],
    "times": [
        f"{hour}:{minute:02} {half}"
        for hour in range(1, 13)
        for minute in (0, 5, 15, 30, 45)
        for half in ("am", "pm")
    ],
}


@pytest.mark.parametrize("family", FAMILIES)
def test_different_values_share_no_way(family):
    meanings = {}
    for written in FAMILIES[family]:
        for way in ways_of(written, "es-MX"):
            assert meanings.setdefault(way, written) == written, way


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**11))
def test_a_sum_is_said_alike_with_either_decimal_mark(cents):
    with_point = f"{cents // 100:,}.{cents % 100:02} €"
    with_comma = with_point.translate(str.maketrans(",.", ".,"))

    assert read_text(with_comma, "es-ES").words == read_text(with_point, "es-US").words


SCRAPS = [
    *"$€%.,:/-()º°ª#@ñÑáXx ",
    *("0", "1", "21", "000", "250", "2027", " de ", "marzo", " no ", "mil", " h", " p. m.", "kWh", "N.º"),
    *("/100", " pesos", " M.N.", "er", "el ", "IV", "a.com", " millones"),
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(SCRAPS), max_size=9).map("".join), st.sampled_from(LOCALES))
def test_any_text_is_refused_or_becomes_words(text, locale):
    try:
        parts = read_text(text, locale).parts
    except StatementError:
        return
    assert all(part.ways[0] for part in parts)
    assert all(word.isalpha() and word.islower() for part in parts for way in part.ways for word in way)
