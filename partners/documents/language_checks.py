"""The language in which a signer's texts are read, and what the sender should know about it."""

import re

import languages
from languages.guessing import language_of
from languages.locales import country_of
from signatures import scripts
from signatures.errors import InvalidError
from signatures.models import Signature

_DEPENDS_ON_COUNTRY = re.compile(r"\$|\b\d\d?[/.-]\d\d?[/.-]\d|\b\d\d?/\d")


def locale_of(script: scripts.Script, field: str, *, language: str, home: str, by_repetition: bool) -> str:
    """Texts are in the signer's language. Only a statement that they read may be in the organisation's."""
    is_read = scripts.is_statement(script) and not by_repetition
    if (own := languages.find(language)) is None:
        if not scripts.is_statement(script):
            raise InvalidError(
                field,
                f"Sayso has only recordings of “{language}”, so it cannot speak a script in it. "
                "Give a statement, with repeat_after_me and a recording of each phrase.",
            )
        return home
    written_in = language_of(scripts.text_of(script), own)
    if written_in is own:
        return languages.locale_for(language, home)
    if is_read and written_in is languages.of(home):
        return home
    raise InvalidError(
        field,
        f"This seems to be written in {written_in.name}, but the signer's language is {own.name}. "
        f"Translate it, or set the signer's language to “{written_in.code}”.",
    )


def locales_of_template(text: str, home: str) -> list[str]:
    """Those that its signers might have, the likeliest first."""
    language = language_of(text, languages.of(home))
    tags = (language.code, *(locale.tag for locale in language.locales))
    return list(dict.fromkeys(languages.locale_for(tag, home) for tag in tags))


def warnings(signature: Signature, home: str) -> list[str]:
    written_in = languages.of(signature.locale)
    if languages.find(signature.signer.language) is not written_in and not signature.by_sound:
        return [
            f"The signer's language is “{signature.signer.language}”, but their text is in {written_in.name}."
        ]
    if country_of(signature.locale) != country_of(home) and _DEPENDS_ON_COUNTRY.search(signature.statement):
        return [
            f"Dates in figures and “$” are read as in {signature.locale}, not {home}. Check the spoken form."
        ]
    return []
