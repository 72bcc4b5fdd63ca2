"""Which language a text is written in, as far as its small words tell."""

import re

import languages
from languages.language import Language

_BEFORE_A_NAME = re.compile(r"\b(?:[a-z]{1,3} )+(?=[A-ZÁÉÍÓÚ][^\W\dA-Z])")  # "María de los Santos"
_WORD = re.compile(r"[\w']{2,}")  # a lone letter may be part of a code
_LEAST_SIGNS = 2


def language_of(text: str, expected: Language) -> Language:
    """The expected language, unless the text is plainly in another."""
    words = set(_WORD.findall(_BEFORE_A_NAME.sub("", text).lower()))
    own = _telling_words(expected)
    for other in languages.spoken().values():
        theirs = _telling_words(other)
        if len(words & theirs - own) >= max(_LEAST_SIGNS, 2 * len(words & own - theirs) + 1):
            return other
    return expected


def _telling_words(language: Language) -> frozenset[str]:
    return language.vocabulary.small_words | language.vocabulary.assent
