"""The languages that Sayso speaks. Each is one folder here, which is found and never listed. No Django."""

import pkgutil
from functools import cache
from importlib import import_module

from languages.language import Language
from languages.locales import Locale, country_of, primary
from languages.others.vocabularies import vocabularies
from languages.vocabulary import Vocabulary

__all__ = ["Language", "find", "locale", "locale_for", "locales", "of", "primary", "spoken", "vocabulary_of"]


@cache
def spoken() -> dict[str, Language]:
    """By code. A language's folder is named by its code, and its `language.py` defines LANGUAGE."""
    codes = [each.name for each in pkgutil.iter_modules(__path__) if each.ispkg and len(each.name) <= 3]
    return {code: import_module(f"{__name__}.{code}.language").LANGUAGE for code in codes}


def find(tag: str) -> Language | None:
    """The language of a tag such as "es" or "es-MX", if Sayso speaks it."""
    return spoken().get(primary(tag))


def of(tag: str) -> Language:
    """As `find`, for a tag that has been checked, such as a signature's locale."""
    return spoken()[primary(tag)]


def vocabulary_of(tag: str) -> Vocabulary | None:
    """For any language whose words can be heard again after a call, though Sayso may not speak it."""
    language = find(tag)
    return language.vocabulary if language else vocabularies().get(primary(tag))


@cache
def locales() -> dict[str, Locale]:
    """Those that an organisation can choose, by tag."""
    return {each.tag: each for language in spoken().values() for each in language.locales}


def locale(tag: str) -> Locale | None:
    """Any language goes with any known country: Spanish that is sent from Britain has British dates."""
    language = find(tag)
    local = next((each for each in locales().values() if each.country == country_of(tag)), None)
    if language is None or local is None:
        return None
    return locales().get(tag) or language.locales[0].in_country_of(local)


def locale_for(tag: str, home: str) -> str:
    """The locale of a text for a signer of this language, from an organisation whose locale is `home`."""
    named = f"{primary(tag)}-{country_of(tag)}"
    if named in locales() and primary(tag) != primary(home):
        return named
    return f"{primary(tag)}-{country_of(home)}"
