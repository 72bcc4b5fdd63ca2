"""A PDF's own fields (ISO 32000, 12.7), read as leniently as viewers read them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntFlag, StrEnum
from typing import Any

from pyhanko.pdf_utils import generic

from signatures.evidence.pdf.forms.geometry import Rect, quarter_turns, rect_in
from signatures.evidence.pdf.pdf_reading import entry
from signatures.evidence.pdf.updates import Update, earlier_signatures, limits_set_by

OFF = "Off"
MOST_CELLS = 500

_INHERITED = ("/FT", "/Ff", "/V", "/DA", "/Q", "/MaxLen", "/Opt")
_HIDDEN = 2  # among an annotation's flags
_NUMBER = r"(\d+\.?\d*|\.\d+)\s+"
_FONT_SIZE = re.compile(rf"\s{_NUMBER}Tf")
_GREY, _RGB = re.compile(rf"{_NUMBER}g\b"), re.compile(rf"{_NUMBER * 3}rg\b")


class Kind(StrEnum):
    TEXT = "text"
    CHOICE = "choice"
    CHECKBOX = "checkbox"
    RADIO = "radio"
    SIGNATURE = "signature"
    BUTTON = "button"


class Flag(IntFlag):
    READ_ONLY = 1
    REQUIRED = 1 << 1
    MULTILINE = 1 << 12
    PASSWORD = 1 << 13
    RADIO = 1 << 15
    PUSH_BUTTON = 1 << 16
    COMBO = 1 << 17
    EDITABLE = 1 << 18
    MULTI_SELECT = 1 << 21
    COMB = 1 << 24


@dataclass(frozen=True)
class Widget:
    """One place where a field shows."""

    dictionary: generic.DictionaryObject
    rect: Rect | None  # None if it is hidden or has no area
    rotation: int = 0
    font_size: float = 0  # 0 is as large as fits
    colour: tuple[float, ...] = (0, 0, 0)
    alignment: int = 0  # left, centre or right
    cells: int = 0  # of a comb, which has one for each character
    on_state: str = ""  # of a checkbox or a radio button

    @property
    def size(self) -> tuple[float, float]:
        """Along its text, and across it."""
        x0, y0, x1, y1 = self.rect or (0, 0, 0, 0)
        return (y1 - y0, x1 - x0) if self.rotation % 180 else (x1 - x0, y1 - y0)


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    references: list[Any]  # more than one where forms were joined without renaming their fields
    widgets: list[Widget]
    flags: Flag
    label: str = ""
    value: str = ""  # the lines of a list that has several
    max_length: int = 0
    options: dict[str, str] = field(default_factory=dict)  # each stored value, with the words shown for it
    is_locked: bool = False  # by an earlier signature
    is_under_a_signature: bool = False

    @property
    def may_change(self) -> bool:
        """Under a signature, not every validator accepts a change to a widget apart from its field."""
        is_one_object = len(self.widgets) == 1 and "/T" in self.widgets[0].dictionary
        return not self.is_locked and (is_one_object or not self.is_under_a_signature)

    @property
    def shown(self) -> list[Widget]:
        return [each for each in self.widgets if each.rect]


Form = dict[str, Field]


def form_of(update: Update) -> Form:
    form: Form = {}
    signatures = earlier_signatures(update)
    locks = [each for signature in signatures for each in limits_set_by(signature)]
    for each in _fields(entry(update.root, "/AcroForm", generic.DictionaryObject)):
        if twin := form.get(each.name):
            each = replace(
                twin, references=twin.references + each.references, widgets=twin.widgets + each.widgets
            )
        if signatures:
            is_locked = each.is_locked or any(_covers(lock, each.name) for lock in locks)
            each = replace(each, is_locked=is_locked, is_under_a_signature=True)
        form[each.name] = each
    return form


def _fields(form: Any) -> Iterator[Field]:
    waiting = [(each, "", _passed_on(form, {})) for each in _references_in(form, "/Fields")[::-1]]
    seen = set()
    while waiting:
        reference, parents_name, inherited = waiting.pop()
        if reference.idnum in seen:
            continue
        seen.add(reference.idnum)
        node = reference.get_object()
        name = ".".join(filter(None, (parents_name, text_in(node.get("/T")))))
        entries, kids = _passed_on(node, inherited), _references_in(node, "/Kids")
        if any("/T" in kid.get_object() or "/Kids" in kid.get_object() for kid in kids):
            waiting += [(kid, name, entries) for kid in kids[::-1]]
        elif name and entry(entries, "/FT", generic.NameObject) in ("/Tx", "/Ch", "/Btn", "/Sig"):
            widgets = [_widget(each.get_object(), entries) for each in kids or [reference]]
            yield _field(name, reference, entries, widgets)


def _references_in(dictionary: Any, key: str) -> list[Any]:
    listed = entry(dictionary, key, generic.ArrayObject) or ()
    references = (each for each in listed if isinstance(each, generic.IndirectObject))
    return [each for each in references if isinstance(each.get_object(), generic.DictionaryObject)]


def _passed_on(node: Any, inherited: Any) -> generic.DictionaryObject:
    given = {key: entry(node, key, generic.PdfObject) for key in _INHERITED}
    own = {key: value for key, value in given.items() if not isinstance(value, generic.NullObject | None)}
    return generic.DictionaryObject({**inherited, **own})


def _widget(node: generic.DictionaryObject, inherited: generic.DictionaryObject) -> Widget:
    entries = _passed_on(node, inherited)
    style = text_in(entries.get("/DA"))
    size, grey, rgb = _FONT_SIZE.search(style), _GREY.search(style), _RGB.search(style)
    colour = rgb.groups() if rgb else grey.groups() * 3 if grey else (0, 0, 0)
    is_hidden = (entry(node, "/F", generic.NumberObject) or 0) & _HIDDEN
    is_comb = entries["/FT"] == "/Tx" and (entry(entries, "/Ff", generic.NumberObject) or 0) & Flag.COMB.value
    return Widget(
        node,
        rect=None if is_hidden else rect_in(node, "/Rect"),
        rotation=quarter_turns(entry(node, "/MK", generic.DictionaryObject), "/R"),
        font_size=float(size[1]) if size else 0,
        colour=tuple(min(float(each), 1) for each in colour),
        alignment=(entry(entries, "/Q", generic.NumberObject) or 0) % 3,
        cells=min(entry(entries, "/MaxLen", generic.NumberObject) or 0, MOST_CELLS) if is_comb else 0,
        on_state=_on_state(node) if entries["/FT"] == "/Btn" else "",
    )


def states_of(widget: generic.DictionaryObject) -> list[str]:
    """Those of a button for which it has an appearance."""
    drawn = entry(entry(widget, "/AP", generic.DictionaryObject), "/N", generic.DictionaryObject)
    return [] if drawn is None or isinstance(drawn, generic.StreamObject) else [state[1:] for state in drawn]


def _on_state(widget: generic.DictionaryObject) -> str:
    return next(
        (each for each in (*states_of(widget), text_in(widget.get("/AS"))) if each not in (OFF, "")), "Yes"
    )


def _field(name: str, reference: Any, entries: generic.DictionaryObject, widgets: list[Widget]) -> Field:
    flags = Flag(max(entry(entries, "/Ff", generic.NumberObject) or 0, 0))
    listed = [text_in(each).split("\n") for each in entry(entries, "/Opt", generic.ArrayObject) or ()]
    options = {each[0]: each[-1] for each in listed}
    kind = {"/Tx": Kind.TEXT, "/Ch": Kind.CHOICE, "/Sig": Kind.SIGNATURE}.get(entries["/FT"])
    if not kind:
        states = [each.on_state for each in widgets]
        options = dict(zip(states, [each[0] for each in listed] + states[len(listed) :], strict=False))
        is_one_of_several = Flag.RADIO in flags or len(options) > 1
        kind = (
            Kind.BUTTON if Flag.PUSH_BUTTON in flags else Kind.RADIO if is_one_of_several else Kind.CHECKBOX
        )
    is_signed = kind == Kind.SIGNATURE and bool(entry(entries, "/V", generic.DictionaryObject))
    return Field(
        name,
        kind,
        [reference],
        widgets,
        flags,
        label=text_in(reference.get_object().get("/TU")),
        value=text_in(entries.get("/V")),
        max_length=max(entry(entries, "/MaxLen", generic.NumberObject) or 0, 0),
        options=options,
        is_locked=is_signed,
    )


def _covers(lock: generic.DictionaryObject, name: str) -> bool:
    listed = text_in(lock.get("/Fields")).split("\n")
    is_listed = any(name == each or name.startswith(f"{each}.") for each in listed)
    action = text_in(lock.get("/Action"))
    return action == "All" or action == ("Include" if is_listed else "Exclude")


def text_in(value: Any, *, may_be_list: bool = True) -> str:
    """A string, a name or a stream as text, or a list of them as lines."""
    match None if value is None else value.get_object():
        case generic.NameObject() as found:
            return found[1:]
        case generic.TextStringObject() as found:
            return str(found)
        case generic.ByteStringObject() as found:
            return found.decode("latin-1")
        case generic.StreamObject() as found:
            return text_in(generic.pdf_string(found.data))
        case generic.ArrayObject() as found if may_be_list:
            return "\n".join(text_in(each, may_be_list=False) for each in found)
    return ""
