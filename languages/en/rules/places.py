"""The abbreviations of a postal address, many of which are ordinary words elsewhere."""

import re

from languages.en.rules.abbreviations import COMPASS, STATES, STREETS
from languages.en.rules.codes import spelled
from languages.locales import Locale
from languages.parts import Part
from languages.writing.ways import Match, among_capitals, any_of, either, follows, part, precedes, rule

_NAME = r"(?-i:[A-Z])[\w.']*"
_HOUSE = r"\b\d+[a-z]? "
STREET_NAME = rf"{_HOUSE}(?:[\w.]+ ){{0,2}}(?:{_NAME}|\d+(?:st|nd|rd|th)) "
_ALSO_AFTER_A_NAME = ("ID", "MD", "PA", "MA", "MS", "OK")  # "Ann Lee, MD"
_WORDS_TOO = {"IN": ("in",), "OR": ("or",), "ME": ("me",), "ON": ("on",), "OK": ("okay",)}


@rule(rf"{any_of(STATES)}(?![\w'/&-])", flags=0)
def state(match: Match, locale: Locale) -> list[Part]:
    named, letters = STATES[match[0]], spelled(match[0])
    word = _WORDS_TOO.get(match[0], ())
    if _is_a_state(match):
        return [part(either(named, letters, word))]
    may_be = not among_capitals(match) and follows(match, rf"{_NAME},? ") and precedes(match, r"[.,;)]|$")
    return [part(either(word, letters, named))] * may_be


def _is_a_state(match: Match) -> bool:
    zip_code, comma = precedes(match, r",? \d{5}\b"), follows(match, rf"{_NAME}, ")
    if zip_code:
        return comma or (match[0] != "ID" and follows(match, f"{_NAME} "))
    in_an_address = follows(match, rf"{_HOUSE}{_NAME}[^;]*|\b(?:in|of|to|at|near) (?:{_NAME} ?){{1,3}}, ")
    if among_capitals(match):  # "PAID, IN FULL"
        return comma and in_an_address and precedes(match, r"[.,;]|$")
    if match[0] in _ALSO_AFTER_A_NAME:
        return comma and in_an_address
    return comma or follows(match, r"\b(?:in|of) ")


@rule(rf"(?P<short>{any_of(STREETS)})(?![\w'])\.?")
def street(match: Match, locale: Locale) -> list[Part]:
    return [part(STREETS[match["short"].lower()])] * (match[0][0].isupper() and follows(match, STREET_NAME))


@rule(r"(?:[NS]\.?[EW]|[NSEW])(?![\w'&/-])\.?", flags=0)
def compass_point(match: Match, locale: Locale) -> list[Part]:
    letters = re.sub(r"\W", "", match[0])
    before_street = follows(match, _HOUSE) and precedes(match, rf" (?:{_NAME}|\d+(?:st|nd|rd|th))")
    after_street = follows(match, rf"{STREET_NAME}(?:st|street|ave|avenue|rd|road|blvd|dr|drive)\.?,? ")
    return [part(either(COMPASS[letters], spelled(letters)))] * (before_street or after_street)
