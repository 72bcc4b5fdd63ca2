"""The {{variables}} in a template's title and script."""

import re
from collections.abc import Mapping

from anyascii import anyascii

SIGNERS_NAME = "name"  # filled in for each signer, so no value is asked for
_VARIABLE = re.compile(r"\{\{\s*([a-z][a-z0-9_]{0,39})\s*\}\}")
_AMOUNT = rf"[$£€¥₹] ?{_VARIABLE.pattern}"
_ROUND = str.maketrans("[]", "()")


def each_in(text: str) -> list[str]:
    """In order, with repeats and with the signer's name."""
    return _VARIABLE.findall(text)


def is_one(text: str) -> bool:
    return bool(_VARIABLE.fullmatch(text))


def names_in(*texts: str) -> list[str]:
    names = dict.fromkeys(name for text in texts for name in each_in(text))
    return [name for name in names if name != SIGNERS_NAME]


def amounts_in(text: str) -> list[str]:
    """The variables that stand straight after a currency's sign."""
    return re.findall(_AMOUNT, text)


def without_sign(text: str, name: str) -> str:
    return re.sub(_AMOUNT, lambda amount: f"{{{{{name}}}}}" if amount[1] == name else amount[0], text)


def check(text: str) -> str:
    """Raise ValueError if the text has braces that make no variable."""
    if stray := re.search(r"[{}].{0,30}", _VARIABLE.sub("…", text)):
        raise ValueError(f"“{stray[0]}” is not a variable. Write one as {{{{monthly_rent}}}}, in lower case")
    return text


def fill(text: str, values: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda variable: values[variable[1]], text)


def fill_statement(statement: str, values: Mapping[str, str]) -> str:
    return fill(statement, {name: as_value(value) for name, value in values.items()})


def around_name(text: str) -> list[str]:
    """The pieces of a title or statement between which the signer's name goes."""
    return re.split(rf"\{{\{{\s*{SIGNERS_NAME}\s*\}}\}}", text)


def as_value(text: str) -> str:
    """Only the template marks terms, so a value's square brackets, however written, become round ones."""
    return "".join(map(_rounded, text))


def _rounded(character: str) -> str:
    plain = anyascii(character)  # as the statement's reader will see it
    return plain.translate(_ROUND) if "[" in plain or "]" in plain else character
