"""The form that a number takes from the noun after it."""

import re

from languages.es.numbers import Form
from languages.es.vocabulary import VOCABULARY
from languages.vocabulary import word_set
from languages.writing.ways import Match, follows

HEADINGS = (
    r"art[ií]culos?|arts?\.|cl[aá]usulas?|secci[oó]n|secciones|cap[ií]tulos?|apartados?|p[aá]rrafos?|inciso"
    r"|fracci[oó]n|anexos?|t[ií]tulo|parte|p[aá]ginas?|plan|opci[oó]n|nivel|clase|tipo|grupo|fase|formulario"
    r"|apartamento|departamento|apto\.?|depto\.?|piso|unidad|bloque|lote|siglo"
)
_FEMININE = re.compile(r"(?:as?|[cs]i[oó]n|[cs]iones|[dt]ad(?:es)?|tud(?:es)?)$")
_ALSO_FEMININE = word_set("""
    vez veces noche noches tarde tardes parte partes clase clases ley leyes orden órdenes mujer mujeres
    llave llaves calle calles red redes sede sedes fase fases serie series imagen imágenes foto fotos
    moto motos mano manos dosis razón razones madre madres clave claves fuente fuentes señal señales
""")
_ALSO_MASCULINE = word_set("día dia programa problema sistema idioma tema mapa esquema trauma")
_NO_NOUNS = word_set("""
    hasta desde entre sobre sin según ante antes después tras más menos cada cuando donde mientras no ni
    será serán está están fue tiene vence
""")


def form_before_noun(match: Match, count: int) -> Form:
    """For the number that the match ends with. A word that does not agree in number is not what it counts."""
    following = re.compile(r"\)? ([^\W\d]+)").match(match.string, match.end())
    if not following or follows(match, rf"(?:\b(?:{HEADINGS}|n[uú]mero)|#|º) ?"):
        return Form.ALONE
    noun = following[1].lower()
    if noun in VOCABULARY.small_words | _NO_NOUNS or (count != 1 and not noun.endswith("s")):
        return Form.ALONE
    is_feminine = noun in _ALSO_FEMININE or _FEMININE.search(noun)
    return Form.FEMININE if is_feminine and noun.removesuffix("s") not in _ALSO_MASCULINE else Form.MASCULINE
