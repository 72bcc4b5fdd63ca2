"""Words, names, initials, abbreviations, addresses on the internet and the signs between them."""

import re

from anyascii import anyascii

from languages.es import numbers
from languages.es.numbers import Form
from languages.es.rules.abbreviations import ABBREVIATIONS, ALTERNATIVES, DOTTED, STATES, SYMBOLS
from languages.es.rules.codes import LABELS, digit_run, letter, spelled
from languages.es.rules.gender import HEADINGS
from languages.es.rules.units import COUNTED, currency
from languages.es.vocabulary import VOCABULARY
from languages.locales import Locale
from languages.parts import Part
from languages.writing.forms import INTERNET_ADDRESS, ROMAN
from languages.writing.layout import LIST_NUMBER
from languages.writing.ways import (
    Match,
    among_capitals,
    any_of,
    either,
    follows,
    joined,
    part,
    precedes,
    rule,
    table,
    term,
)

_LETTER = "[a-záéíóúüñ]"
_VOWEL = "[aeiouáéíóúy]"
_IN_ADDRESSES = table(
    ". = punto; @ = arroba; _ = guion bajo; - = guion|guion medio; + = más; / = barra|diagonal"
)
_AMOUNT_AHEAD = r"(?=[$£€]?\d)"
# Typed without its accent, a number or a unit must still be a term.
_ACCENTED = {
    anyascii(word): word
    for word in VOCABULARY.numbers | VOCABULARY.ordinals | COUNTED | {"hábil", "hábiles", "jamás", "ningún"}
    if "ñ" not in word and not word.isascii() and anyascii(word) not in COUNTED
}
_ORDINARY = VOCABULARY.small_words | VOCABULARY.negations | VOCABULARY.assent | VOCABULARY.numbers


def _plain(written: str) -> Part:
    lower = _ACCENTED.get(written.lower(), written.lower())
    if not re.search(_VOWEL, lower) and lower.isalpha() and len(lower) <= 6:
        return part(spelled(lower))
    return part(lower, guessed=not VOCABULARY.is_known(lower))


@rule(rf"{LIST_NUMBER}(?P<number>\d+)")
def list_number(match: Match, locale: Locale) -> list[Part]:
    """Some readers say it and some do not, so it is no term."""
    return [part(numbers.name(int(match["number"])))]


@rule(INTERNET_ADDRESS)
def internet_address(match: Match, locale: Locale) -> list[Part]:
    parts: list[Part] = []
    for piece in re.findall(rf"{_LETTER}+|\d+|[.@_+/-]", match[0].lower().split("://")[-1]):
        if piece == "www":
            parts.append(part(either(*(f"{name} {name} {name}" for name in letter("w")), "triple doble u")))
        elif piece.isalpha():
            parts.append(_plain(piece))
        else:
            parts += map(part, digit_run(piece) if piece.isdigit() else [_IN_ADDRESSES[piece]])
    return parts


@rule(r"n\.?[º°]\.?|no(?P<stop>\.)?:? ?(?=#?(?-i:[A-Z]{0,6})[/-]?\d)")
def number_sign(match: Match, locale: Locale) -> list[Part]:
    """In "no 5 días" and "dije que no. 5 días después", it is a negation."""
    labelled = follows(match, rf"\b(?:{LABELS}|{HEADINGS}) ")
    is_sign = match[0][1] not in "oO" or (labelled and (match["stop"] or match[0][0] == "N"))
    return [part("número")] * bool(is_sign or (match[0].startswith("No.") and not follows(match, "^|[.?;] ")))


@rule(
    rf"(?P<short>{any_of(ABBREVIATIONS)})(?:(?<=/)|(?![^\W\d]|\.{_LETTER}\.)\.?)|(?P<dotted>{any_of(DOTTED)})\."
)
def abbreviation(match: Match, locale: Locale) -> list[Part]:
    if match["short"]:
        return [part(ABBREVIATIONS[match["short"].lower()])]
    # "Me declaro apto. Acepto" ends a sentence.
    name_next = match[0][0].isupper() and precedes(match, " ?(?-i:[A-ZÁÉÍÓÚ])")
    return [part(DOTTED[match["dotted"].lower()])] * (name_next or precedes(match, r" ?\d"))


@rule(rf"{any_of(ALTERNATIVES)}(?!\w)")
def alternatives(match: Match, locale: Locale) -> list[Part]:
    one, other = match[0].lower().split("/")
    return [part((one, other, f"{one} {other}", f"{one} o {other}"))]


@rule(rf"(?P<word>{_LETTER}{{2,}}+)(?:\((?P<within>as?|os?|e?s)\)|/(?P<after>as?|os?|e?s)(?!\w))")
def either_ending(match: Match, locale: Locale) -> list[Part]:
    """As in "informado/a", "tutor(a)" and "hijo(s)"."""
    one, ending = match["word"].lower(), (match["within"] or match["after"]).lower()
    other = (one if ending in ("s", "es") else re.sub("[oae]s?$", "", one)) + ending
    return [part((one, other, f"{one} o {other}"), guessed=not VOCABULARY.is_known(one))]


@rule(rf"(?:{_LETTER}\.){{1,6}}{_LETTER}(?!\w)\.?")
def dotted_initials(match: Match, locale: Locale) -> list[Part]:
    letters = match[0].replace(".", "").lower()
    return [part(either(spelled(letters), (letters,) * (len(letters) > 2 and _can_be_said(letters))))]


@rule(rf"{any_of(ROMAN)}(?!\w)", flags=0)
def roman_numeral(match: Match, locale: Locale) -> list[Part]:
    value = ROMAN.index(match[0]) + 1
    masculine, feminine = (numbers.ordinal(value, form) for form in (Form.ALONE, Form.FEMININE))
    if follows(match, rf"\b(?:{HEADINGS}) "):
        return term([either(numbers.name(value), masculine, feminine, spelled(match[0]))])
    return [part(either(masculine, feminine, numbers.name(value), spelled(match[0])))] * (len(match[0]) > 1)


@rule(rf"{_LETTER}(?![^\W\d]|')")
def single_letter(match: Match, locale: Locale) -> list[Part]:
    is_word = match[0].lower() in "aeouy"
    if match[0].isupper() and follows(match, rf"\b(?:{HEADINGS}|letra) "):
        return [] if is_word and among_capitals(match) else term([letter(match[0])])
    if match[0] == "x" and follows(match, r"\d ?"):
        return [part(("por", "equis"))]
    if match[0] == "ó":  # the old spelling, between figures
        return [part("o")]
    initial = match[0].isupper() and precedes(match, r"\.")
    return [part(letter(match[0]))] if initial or not is_word else []


def _can_be_said(letters: str) -> bool:
    return (
        re.fullmatch("(?:(?:[bcfgpt][lr]|dr|ch|s[clmnpt]|[^aeiou])?[aeiou]+[^aeiou]{0,2})+", letters)
        is not None
    )


@rule(r"[A-ZÑ]{2,6}(?![^\W\d]|')", flags=0)
def acronym(match: Match, locale: Locale) -> list[Part]:
    """IVA is said as a word and DNI is spelled, but readers differ over many."""
    lower = match[0].lower()
    if match[0] in STATES and precedes(match, r",? \d{5}\b"):
        return [part(either(STATES[match[0]], spelled(lower)))]
    if (among_capitals(match) and _can_be_said(lower)) or lower in _ORDINARY or lower == "si":
        return []
    if len(lower) > 2 and (_can_be_said(lower) or (len(lower) > 4 and re.search(_VOWEL, lower))):
        return [part(either(lower, spelled(lower)), guessed=not VOCABULARY.is_known(lower))]
    return [part(either(spelled(lower), (lower,) * _can_be_said(lower)))]


@rule(rf"{any_of(numbers.name(n) for n in range(31, 100) if n % 10)}\b")
def tens_and_units(match: Match, locale: Locale) -> list[Part]:
    """One lexeme, so that "treinta y cinco (5)" is no value that is written twice."""
    return [part(match[0].lower())]


@rule(rf"{_LETTER}++(?:'{_LETTER}++)*+")
def word(match: Match, locale: Locale) -> list[Part]:
    if follows(match, f"{_LETTER}/"):  # "cónyuge/pareja"
        return [part(joined(("", "o"), match[0].lower()), guessed=not VOCABULARY.is_known(match[0].lower()))]
    return [_plain(match[0])]


@rule(r"- ?| - ")
def range_dash(match: Match, locale: Locale) -> list[Part]:
    opened = follows(match, r"\d(?: ?(?:[%€h]|[ap]\.? ?m\.?))?")
    return [part(("a", "al", "hasta", "guion"))] * (opened and precedes(match, _AMOUNT_AHEAD))


@rule(rf"(?<![^ (])-{_AMOUNT_AHEAD}")
def minus(match: Match, locale: Locale) -> list[Part]:
    return term([("menos",)])


@rule(rf"{any_of(SYMBOLS)}(?<![<>])|[<>](?= ?[$£€]?\d)|\$")
def symbol(match: Match, locale: Locale) -> list[Part]:
    if match[0] == "#" and follows(match, r"\b(?:no\.?|n[uú]mero):? ?"):
        return []
    return [part(currency("$", locale).main.after(2) if match[0] == "$" else SYMBOLS[match[0]])]
