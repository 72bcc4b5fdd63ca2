"""Cut plain text into lexemes: a word, or a whole amount, date or code."""

import re
from collections.abc import Iterator

from languages.language import Language
from languages.locales import Locale
from languages.writing.characters import unsayable
from languages.writing.ways import Lexeme, Rule

_PUNCTUATION = r"""[ .,;:!?'"()/*•#-]"""


def scan(text: str, language: Language, locale: Locale) -> Iterator[Lexeme]:
    unsaid = re.compile("|".join(filter(None, (language.writing.silent, _PUNCTUATION))))
    position = 0
    while position < len(text):
        if lexeme := _lexeme_at(text, position, language.writing.rules, locale):
            yield lexeme
            position = lexeme.span.stop
        elif silent := unsaid.match(text, position):
            position = silent.end()
        else:
            raise unsayable(text[position], language)


def _lexeme_at(text: str, position: int, rules: tuple[Rule, ...], locale: Locale) -> Lexeme | None:
    for rule in rules:
        if (match := rule.pattern.match(text, position)) and (parts := rule.read(match, locale)):
            return Lexeme(parts, range(*match.span()))
    return None
