"""Policy, account and phone numbers, postcodes, clause numbers and bare digits."""

import re

from anyascii import anyascii

from languages.es import numbers
from languages.es.rules.gender import form_before_noun
from languages.locales import Locale
from languages.parts import Part
from languages.writing.ways import (
    Match,
    Ways,
    either,
    follows,
    joined,
    kept_apart,
    led_by,
    part,
    rule,
    table,
    term,
)

LABELS = (
    r"cuenta|p[oó]liza|reclamo|reclamaci[oó]n|caso|expediente|referencia|ref|folio|cliente|miembro|socio"
    r"|afiliado|factura|pedido|medidor|contador|serie|contrato|tarjeta|tel[eé]fono|tel|licencia"
)
_AFTER_A_LABEL = (
    rf"(?:\b(?:{LABELS}|n[uú]mero|n[uú]m|no|c[oó]digo|postal|c\.? ?p|pin|nip|ext|extensi[oó]n|terminaci[oó]n"
    r"|termina(?:d[oa])? en)\.?|[#*•º°]|xx)(?: es|:|-)? ?"
)
_LETTERS = table("""
    a = a; b = be|be grande|be larga; c = ce; d = de; e = e; f = efe; g = ge; h = hache; i = i|i latina
    j = jota; k = ka; l = ele; m = eme; n = ene; ñ = eñe; o = o; p = pe; q = cu; r = erre|ere; s = ese; t = te
    u = u; v = uve|ve|ve chica|ve corta; w = doble u|doble ve|uve doble|doble uve; x = equis
    y = i griega|ye; z = zeta
""")
_MARKS = {"-": ("", "guion"), "/": ("", "barra", "diagonal"), ".": ("punto", "")}
_DIGITS = {numbers.name(digit) for digit in range(1, 10)}


def letter(character: str) -> Ways:
    return _LETTERS.get(character.lower()) or _LETTERS[anyascii(character).lower()]


def spelled(letters: str) -> Ways:
    """Letter by letter. A few letters go by several names, which a long run would multiply."""
    names = [*map(letter, letters)]
    return joined(*names) if len(names) <= 3 else (" ".join(ways[0] for ways in names),)


def _runs_on(way: str, following: str) -> bool:
    """30 then 1 sounds like 31, and 200 then 20 is 220."""
    last, first = way.split()[-1], following.split()[0]
    if re.fullmatch(r"\w*(?:cien|ientos|mil)", last):
        return first not in ("cero", "guion", "barra", "diagonal", "punto")
    return last.endswith(("nta", "veinte")) and first in _DIGITS


def _few_digits(digits: str) -> Ways:
    """Singly, or in any groups of two and three."""
    ways: list[str] = []
    for size in range(1, min(3, len(digits)) + 1):
        if size == 1 or digits[0] != "0":
            first = numbers.name(int(digits[:size]))
            rests = _few_digits(digits[size:])
            ways += [f"{first} {rest}" for rest in rests if not _runs_on(first, rest)] if rests else [first]
    return tuple(ways)


def digit_run(digits: str) -> list[Ways]:
    if len(digits) <= 6:
        return [either(_few_digits(digits), numbers.whole(int(digits)) if digits[0] != "0" else ())]
    size = 3 if len(digits) % 6 == 3 else 2  # as nine digits are said in Spain, and ten in Mexico
    first = len(digits) % size + size
    groups = [digits[:first], *re.findall("." * size, digits[first:])]
    return [*map(_few_digits, groups)]


def _code(text: str) -> list[Ways]:
    pieces: list[Ways] = []
    for mark, run in re.findall(r"([-/.]?)([^\W\d]+|\d+)", text):
        if run.isdigit():
            new = digit_run(run)
        elif 3 <= len(run) <= 8 and re.search("[aeiou]", run.lower()):
            new = [either(spelled(run), run.lower())]
        else:
            new = [*map(letter, run)]
        pieces += led_by(_MARKS.get(mark, ("",)), new)
    return kept_apart(pieces, _runs_on)


@rule(r"(?:[x*•]{2,16}+[ -]?){1,4}+(?=\d)")
def hidden_digits(match: Match, locale: Locale) -> list[Part]:
    if follows(match, r"termina(?:d[oa])? en |terminaci[oó]n ") or (match[0].isalpha() and len(match[0]) < 3):
        return []
    return [part(("con terminación", "que termina en", "terminada en", "terminación"))]


@rule(
    r"(?P<plus>\+)?(?:\(\d{1,5}\) ?|\d{1,6}[ -](?=[\d(]))(?:\(\d{1,5}\) ?|\d{1,8}[ -](?=\d)){0,6}\d{2,8}"
    r"(?![\w%]|[.,/:-]\w)|\d{3}\.\d{3}\.\d{4}(?!\d)"
)
def grouped_digits(match: Match, locale: Locale) -> list[Part]:
    groups = re.findall(r"\d+", match[0])
    is_in_thousands = re.fullmatch(r"[1-9]\d{0,2}(?: \d{3})* 000", match[0])
    is_range = len(groups) == 2 and match[0][0] not in "+(0" and " " not in match[0]
    if sum(map(len, groups)) < 7 or is_range or (is_in_thousands and not follows(match, _AFTER_A_LABEL)):
        return []
    pieces = _code(match[0].replace(".", "-"))
    return term(led_by(("más", ""), pieces) if match["plus"] else pieces)


@rule(r"\d{1,3}\.\d\d?(?:\.\d{1,3})++(?!\d)")
def clause(match: Match, locale: Locale) -> list[Part]:
    first, *rest = map(numbers.as_typed, match[0].split("."))
    return term([first, *(joined("punto", ways) for ways in rest)])


@rule(r"(?P<low>0|[1-9]\d{0,3})(?=-(?P<high>[1-9]\d{0,3})(?!\d|[/-]\d))")
def start_of_range(match: Match, locale: Locale) -> list[Part]:
    low, high = int(match["low"]), int(match["high"])
    alike = high < 1000 or (low % 50 == high % 50 == 0) or 1900 <= low < high < 2100
    return term([numbers.whole(low)]) if low < high and alike and not follows(match, _AFTER_A_LABEL) else []


@rule(r"(?:0|[1-9]\d{0,5})(?![\w]|[/-]\w)")
def bare_number(match: Match, locale: Locale) -> list[Part]:
    """Up to six digits that may be a count, a year or a code. What stands round them picks the usual way."""
    value = int(match[0])
    form = form_before_noun(match, value)
    counted, singly = numbers.whole(value, form), _few_digits(match[0])
    if follows(match, _AFTER_A_LABEL) and (len(match[0]) > 2 or form is numbers.Form.ALONE):
        return term([either(singly, counted) if len(match[0]) > 2 else either(counted, singly)])
    if form is not numbers.Form.ALONE:
        return term([counted])
    return term([either(singly, counted) if len(match[0]) > 4 and value % 100 else either(counted, singly)])


@rule(
    r"(?=(?:[a-zñ]{1,12}+[/-]?){0,3}\d)[a-zñ\d]++(?:(?:[/-](?!(?-i:[a-z]{3}))|(?<=\d)\.(?=\d))[a-zñ\d]++)*+"
)
def code(match: Match, locale: Locale) -> list[Part]:
    if match[0] == "24/7":
        return term([("veinticuatro siete",)])
    if re.match(r"[A-Z]?[a-z]{3}", match[0]):  # a word with a number after it, as in "Covid-19"
        return []
    pieces = _code(match[0])
    if len(pairs := re.findall(r"\d+", match[0])) == 1 and re.fullmatch(r"[1-9]\d", pairs[0]):  # 14A, I-95
        name = numbers.name(int(pairs[0]))
        pieces = [either(*(way for way in ways if way == name), ways) for ways in pieces]
    return term(pieces)
