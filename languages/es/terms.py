"""The terms that are typed in words: numbers, dates, assent and refusal."""

from languages.es.rules.dates import MONTHS
from languages.es.rules.units import COUNTED, PERIODS, UNIT_IN_WORDS
from languages.es.vocabulary import VOCABULARY
from languages.writing.conventions import FIGURE
from languages.writing.ways import any_of

_ONE = {"un", "una", "uno"}  # alone, these are articles and pronouns
_COUNT = any_of(VOCABULARY.numbers - _ONE)
_UNIT = f"{UNIT_IN_WORDS} "
_NUMBER = (
    rf"(?:un )?{_COUNT} (?:(?:y |punto |coma )?{_COUNT} |(?:y |(?<=ciento )|(?<=tos )|(?<=mil ))un[oa]? )*"
)
_HALF = r"(?:y medi[oa] )?"
_NTH = any_of(VOCABULARY.ordinals)
_DAY = rf"(?:primero |uno |{_NUMBER})"
_HOW_OFTEN = r"(?:semanal|quincenal|mensual|bimestral|trimestral|semestral|anual)(?:es|mente)?|diari[oa]s?"
_STANCE = (
    rf"(?:{any_of(VOCABULARY.assent | VOCABULARY.dissent)}"
    r"|(?:estoy|estamos) (?:de acuerdo|en desacuerdo|conformes?)"
    r"|(?:doy|damos|otorgo|otorgamos) (?:mi|nuestr[oa]) (?:consentimiento|autorización|permiso))"
)
_AFTER_AN_AMOUNT = "(?:" + "|".join(f"(?<={word} )" for word in sorted({FIGURE, *COUNTED})) + ")"

TERMS_IN_WORDS = (
    r"(?<!\S)(?:"
    rf"(?:(?:no|ni|nunca|jamás|tampoco) )?(?:(?:me|nos|se|l[oae]s?) ){{0,2}}{_STANCE} "
    rf"|{_DAY}de {any_of(MONTHS)} (?:del? {_NUMBER})?"
    rf"|(?:{_NTH} )+(?:{_UNIT})?|último (?=día ){_UNIT}"
    rf"|(?:{_NUMBER}{_HALF}(?:{_UNIT})?|(?:una?|medi[oa]) (?!vez ){_UNIT}){_HALF}"
    rf"(?:(?:con |y )(?:{_NUMBER}|un )(?:centavos?|céntimos?) )?"
    rf"|{FIGURE} {_UNIT}"
    rf"|{_AFTER_AN_AMOUNT}(?:por {_UNIT}|(?:al|a la|cada) {any_of(PERIODS)} |(?:{_HOW_OFTEN}) )"
    r")"
)
