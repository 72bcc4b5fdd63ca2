"""Reduce what word processors produce to plain letters, digits and signs, without changing a value."""

import re
import unicodedata

from anyascii import anyascii

from languages.language import Language
from languages.parts import StatementError
from languages.writing.layout import in_one_line

_KEPT = set("£€¥₹¢°§¶×±≈≤≥•²³")
_REPLACED = {
    **dict.fromkeys("‘’‚‛ʼʻ´`′", "'"),
    **dict.fromkeys("“”„‟«»‹›″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("—―…·¿¡", " ; "),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff™®©", ""),
    # Word's own bullets are private characters of the Symbol and Wingdings fonts.
    **dict.fromkeys("●○◦▪■‣⁃➢➤►❖\uf0b7\uf0a7\uf076\uf0d8\uf0fc", "•"),
    "№": "No.",
    "º": "°",
    "℃": "°C",
    "℉": "°F",
    "⁄": "/",
}
# Software that formats money keeps its thousands together with spaces that do not break.
_THOUSANDS = r"[1-9]\d{0,2}(?:[\u00a0\u2009\u202f]\d{3}){1,4}(?!\d)"
_THOUSANDS_IN_MONEY = re.compile(rf"[$£€]\s?{_THOUSANDS}|(?<![\d.,]){_THOUSANDS}(?:[.,]\d\d)?\s?[$£€](?!\d)")
_LONG_DASH_IN_A_RANGE = re.compile(r"(?<=\d)—(?=[$£€]?\d|[A-Z][a-z]{2,8}\.? \d)")


def plain_text(text: str, language: Language) -> str:
    """The text with one space between words. Raises StatementError for what cannot be said."""
    text = _THOUSANDS_IN_MONEY.sub(lambda money: re.sub(r"(?<=\d)\s(?=\d)", "", money[0]), text)
    text = _LONG_DASH_IN_A_RANGE.sub("-", text)
    # A soft hyphen shows only where a word breaks.
    lines = re.sub(r"\u00ad *[\r\n]\s*", "", unicodedata.normalize("NFC", text)).splitlines()
    return in_one_line(["".join(_plain(each, language) for each in line) for line in lines], language.writing)


def _plain(character: str, language: Language) -> str:
    if character.isspace():
        return " "
    if " " < character <= "~" or character in _KEPT or character in language.writing.letters:
        return character
    if character in _REPLACED:
        return _REPLACED[character]
    if "\u0300" <= character <= "\u036f":  # an accent typed apart from its letter
        return ""
    name = unicodedata.name(character, "")
    if name.startswith("VULGAR FRACTION"):
        return f" {anyascii(character).strip()}"  # without the space, 1½ would be eleven halves
    if name.startswith(("LATIN", "FULLWIDTH")) and (plain := anyascii(character)):
        return plain
    raise unsayable(character, language)


def unsayable(character: str, language: Language) -> StatementError:
    shown = f"“{character}”" if character.isprintable() else "an invisible character"
    advice = "Write it in Latin letters" if character.isalpha() else "Write it as a word or take it out"
    return StatementError(
        f"The statement holds {shown} (U+{ord(character):04X}), which cannot be read aloud in "
        f"{language.name}. {advice}."
    )
