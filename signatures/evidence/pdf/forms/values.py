"""What each kind of field takes. Every refusal names the field."""

from collections.abc import Iterable
from difflib import get_close_matches

from signatures.errors import InvalidError
from signatures.evidence.pdf.forms.fields import OFF, Field, Flag, Form, Kind
from signatures.evidence.typesetting import legible

MOST_LISTED = 12  # names in one message

_YES = ("true", "yes", "y", "x", "1", "on", "checked", "sí", "si")
_NO = ("false", "no", "n", "0", "off", "unchecked")


def named(form: Form, name: str, path: str) -> Field:
    """A field that may still be changed. `path` is where the request names it."""
    if not (field := form.get(name)):
        if close := get_close_matches(name, form, n=3):
            advice = f"Did you mean {_listed(close)}?"
        else:
            advice = f"It has {_listed(form, 'and')}." if form else "It has no fields that can be filled."
        raise InvalidError(path, f"The PDF has no field “{name}”. {advice}")
    if not field.may_change:
        raise InvalidError(path, f"Changing the field “{name}” would break an earlier digital signature.")
    return field


def fillable(form: Form, name: str, path: str) -> Field:
    field = named(form, name, path)
    if field.kind == Kind.SIGNATURE:
        raise InvalidError(path, f"“{name}” is for a signature. Give it as a signer's signature_field.")
    if field.kind == Kind.BUTTON or (field.kind == Kind.TEXT and Flag.PASSWORD in field.flags):
        raise InvalidError(path, f"“{name}” is a button or a password, and cannot be filled.")
    return field


def stored(field: Field, value: str | bool, path: str) -> str:
    """The value as the PDF stores it: a text, an option or a button's state."""
    try:
        if field.kind == Kind.TEXT:
            return _text(field, value)
        if field.kind == Kind.CHECKBOX:
            return _state(field, value)
        if value == "":
            return OFF if field.kind == Kind.RADIO else ""
        if isinstance(value, str) and field.kind == Kind.CHOICE and Flag.MULTI_SELECT in field.flags:
            return "\n".join(_option(field, each) for each in value.splitlines())
        return _option(field, value)
    except ValueError as error:
        raise InvalidError(path, f"The field “{field.name}” {error}.") from None


def _text(field: Field, value: str | bool) -> str:
    if isinstance(value, bool):
        raise ValueError("takes text, not true or false")
    text = "\n".join(value.replace("\t", " ").splitlines())
    if "\n" in text and not (field.kind == Kind.TEXT and Flag.MULTILINE in field.flags):
        raise ValueError("has one line, and the value has more")
    if 0 < field.max_length < len(text):
        raise ValueError(f"takes {field.max_length} characters, and the value has {len(text)}")
    if not text and Flag.REQUIRED in field.flags:
        raise ValueError("is required by the form, and the value is empty")
    for character in text:
        if not character.isspace() and legible(character) != character:
            raise ValueError(f"cannot show U+{ord(character):04X}, which none of Sayso's fonts can print")
    return text


def _state(field: Field, value: str | bool) -> str:
    [(state, words)], said = field.options.items(), str(value).casefold()
    if said in (state.casefold(), words.casefold()) and not isinstance(value, bool):
        return state
    if said not in (*_YES, *_NO, ""):
        raise ValueError(f"is a checkbox. It takes true or false, or yes or no, and not “{value}”")
    return state if said in _YES else OFF


def _option(field: Field, value: str | bool) -> str:
    """By its words or its stored value, and failing that in any case. Yes and no can be spelt any way."""
    text = str(value)
    ways = [(words, each) for each, words in field.options.items()] + [(each, each) for each in field.options]
    same_answer = next((each for each in (_YES, _NO) if text.casefold() in each), ())
    alike = [each for way, each in ways if way == text] or [
        each for way, each in ways if way.casefold() == text.casefold()
    ]
    # Options such as 0 and 1 may only number the buttons, and so are never taken for no and yes.
    spelt = [
        each for way, each in ways if way.casefold() in same_answer and way.isalpha() and not text.isdecimal()
    ]
    if alike or spelt:
        return (alike or spelt)[0]
    if field.kind == Kind.CHOICE and Flag.EDITABLE in field.flags:
        return _text(field, value)
    raise ValueError(f"takes {_listed(field.options.values())}, and not “{value}”")


def _listed(names: Iterable[str], conjunction: str = "or") -> str:
    quoted = [f"“{each}”" for each in names] or ["nothing"]
    if len(quoted) > MOST_LISTED:
        quoted[MOST_LISTED - 1 :] = [f"{len(quoted) - MOST_LISTED + 1} more"]
    return f"{', '.join(quoted[:-1])} {conjunction} {quoted[-1]}" if quoted[1:] else quoted[0]
