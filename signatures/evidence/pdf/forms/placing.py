"""From the places that a sender asks for to the page and the box of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from signatures.errors import InvalidError
from signatures.evidence.pdf import standards, updates
from signatures.evidence.pdf.forms import filling, room, values
from signatures.evidence.pdf.forms.fields import Field, Form, Kind
from signatures.evidence.pdf.forms.geometry import Box, Page, pages_of, rect_in
from signatures.places import FieldValues, Place, Places
from signatures.scripts import CLOSED_QUESTIONS, NO, YES, Script
from signatures.viewing import pages as viewing

USUAL = {"signature_field": (200, 36), "date_field": (110, 16)}  # width and height, in points
SMALLEST = {"signature_field": [(130, 12), (80, 20)], "date_field": [(40, 8)]}
SHORTEST_DATE = len("010427")


def resolve(
    pdf: bytes,
    update: updates.Update,
    form: Form,
    wanted: Mapping[str, tuple[Places, Script]],
    filled: FieldValues,
) -> list[Places]:
    """`wanted` has each signer's places under their path in the request, such as `signers.0`."""
    asked = {
        f"{signer}.{use}": _as_meant(place, form)
        for signer, (places, _) in wanted.items()
        for use in USUAL
        if (place := getattr(places, use))
    }
    placer = _Placer(update, form, dict.fromkeys(filled, "fields"))
    for signer, (places, script) in wanted.items():
        for name, source in places.answer_fields.items():
            path = f"{signer}.answer_fields.{name}"
            _check_answer(values.fillable(form, name, path), source, script, path)
            placer.claim(name, path)
    anchors = {path: place for path, place in asked.items() if "anchor" in place}
    for path, place in asked.items():
        if path not in anchors:
            placer.place(path, place)
    if anchors:
        placer.place_at_anchors(pdf, anchors)
    found = placer.found.get
    return [
        Places(found(f"{signer}.signature_field"), found(f"{signer}.date_field"), places.answer_fields)
        for signer, (places, _) in wanted.items()
    ]


def takes_new_fields(update: updates.Update) -> bool:
    """An author's signature allows none, and nor could they be tagged under any earlier signature."""
    cannot_tag = updates.earlier_signatures(update) and standards.claimed_by(update).needs_tags
    return updates.shows_its_pages(update) and not (updates.certification(update) or cannot_tag)


def upright(field: Field, page: Page) -> Field:
    """A signature field on a page that lies on its side often fails to say which way is up."""
    if field.kind != Kind.SIGNATURE or not page.rotation % 180:
        return field
    widgets = [
        replace(each, rotation=page.rotation) if each.size[0] < each.size[1] else each
        for each in field.widgets
    ]
    return replace(field, widgets=widgets)


def annotated(page: Page) -> Iterator[Box]:
    """An empty field can look like blank paper."""
    return (page.box_of(rect) for each in page.annotations() if (rect := rect_in(each, "/Rect")))


def shown_at(update: updates.Update, widgets: Sequence[Any]) -> Iterator[tuple[Page, Any, Box]]:
    """Those of these widgets that are on a page. What a widget says of its own page is often wrong."""
    left = {id(each) for each in widgets}
    for page in pages_of(update):
        for widget in page.annotations():
            if id(widget) in left and (rect := rect_in(widget, "/Rect")):
                left.remove(id(widget))
                yield page, widget, page.box_of(rect)
        if not left:
            return


def _check_answer(field: Field, source: str, script: Script, path: str) -> None:
    question, _, only_if = source.partition("=")
    if not (step := next((each for each in script if each.id == question), None)):
        raise InvalidError(path, f"The signer's script has no question with the id “{question}”.")
    if step.kind not in CLOSED_QUESTIONS:
        if only_if or field.kind != Kind.TEXT:
            raise InvalidError(
                path, f"The answer to “{question}” is not a yes or a no, so it can only fill a text field."
            )
    elif field.kind in (Kind.RADIO, Kind.CHOICE):
        if only_if:
            raise InvalidError(
                path, f"“{field.name}” has both answers among its options. Leave out “={only_if}”."
            )
        for answer in (YES, NO):
            values.stored(field, answer, path)


def _as_meant(place: Place, form: Form) -> Place:
    """In a PDF with no fields, a bare name is an anchor."""
    is_flat = all(each.is_locked for each in form.values())
    return (
        {"anchor": place["field"]}
        if is_flat and place.keys() == {"field"} and place["field"] not in form
        else place
    )


class _Placer:
    def __init__(self, update: updates.Update, form: Form, users: dict[str, str]) -> None:
        self.update, self.form = update, form
        self.users = users  # of each field that is spoken for: the part of the request that names it
        self.found: dict[str, Place] = {}

    @cached_property
    def page_count(self) -> int:
        return int(self.update.root["/Pages"]["/Count"])

    def page(self, number: int, path: str) -> Page:
        if number > self.page_count:
            raise InvalidError(path, f"There is no page {number}. The PDF has {self.page_count}.")
        return next(islice(pages_of(self.update), number - 1, None))

    def claim(self, name: str, path: str) -> None:
        filling.require_changeable(self.update, path)
        if self.users.setdefault(name, path) != path:
            raise InvalidError(path, f"The field “{name}” is used twice: here, and in {self.users[name]}.")

    def place(self, path: str, place: Place) -> None:
        if name := place.get("field"):
            self._keep(path, *self._in_field(name, path), name)
            return
        page, box = self.page(place["page"], path), Box(*place["box"])
        whole = page.whole.grown(1)
        if box.right > whole.right or box.bottom > whole.bottom:
            size = f"{page.whole.width:.0f} by {page.whole.height:.0f} points"
            raise InvalidError(path, f"The box goes beyond page {page.number}, which is {size}.")
        for field in self.form.values():
            covered = [
                each.dictionary
                for each in field.shown
                if page.box_of(each.rect or ()).overlaps(box.grown(-2))
            ]
            if covered and any(each is widget for each in page.annotations() for widget in covered):
                raise InvalidError(
                    path, f"The box covers the field “{field.name}”. Name that field, or move the box."
                )
        self._keep(path, page, box)

    def place_at_anchors(self, pdf: bytes, anchors: Mapping[str, Place]) -> None:
        for path, place in anchors.items():
            self.page(place.get("page", 1), path)
        texts = [
            {"text": each["anchor"], "page": each.get("page"), "index": each.get("occurrence", 1) - 1}
            for each in anchors.values()
        ]
        try:
            survey = viewing.survey(pdf, texts)
        except viewing.CannotShowError:
            raise InvalidError(
                next(iter(anchors)), "The PDF's text cannot be searched. Give a page and a box."
            ) from None
        for (path, place), found in zip(anchors.items(), survey["found"], strict=True):
            number, rect = _the_one_meant(found, place, path)
            page, use = self.page(number, path), path.rpartition(".")[2]
            taken = [Box(*each["box"]) for each in self.found.values() if each["page"] == number]
            ink = room.Ink.of(survey["greys"][str(number)], [*annotated(page), *taken])
            if not (box := room.beside(ink, page.box_of(rect), USUAL[use], SMALLEST[use][0])):
                raise InvalidError(
                    path, f"There is no blank room beside “{place['anchor']}”. Give a page and a box."
                )
            self._keep(path, page, box)

    def _in_field(self, name: str, path: str) -> tuple[Page, Box]:
        field, is_date = values.named(self.form, name, path), path.endswith("date_field")
        if field.kind not in (Kind.TEXT, Kind.SIGNATURE):
            raise InvalidError(
                path, f"“{name}” is a {field.kind} field. Name a signature field or a text field."
            )
        if is_date and 0 < field.max_length < SHORTEST_DATE:
            raise InvalidError(
                path, f"The field “{name}” takes {field.max_length} characters, too few for a date."
            )
        self.claim(name, path)
        for page, _, box in shown_at(self.update, [each.dictionary for each in field.shown]):
            if box.overlaps(page.whole):
                return page, box
        raise InvalidError(path, f"The field “{name}” is hidden, or is on no page.")

    def _keep(self, path: str, page: Page, box: Box, field: str = "") -> None:
        filling.require_changeable(self.update, path)
        if not (field or takes_new_fields(self.update)):
            raise InvalidError(
                path, "A new box would break the PDF's earlier signature. Name one of its own fields."
            )
        width, height = upright(self.form[field], page).shown[0].size if field else box[2:]
        smallest = SMALLEST[path.rpartition(".")[2]]
        if not any(width >= least[0] and height >= least[1] for least in smallest):
            what = f"The field “{field}”" if field else "The box"
            sizes = ", or ".join("{} by {}".format(*each) for each in smallest)
            raise InvalidError(path, f"{what} is {width:.0f} by {height:.0f} points. It needs {sizes}.")
        for other_path, other in self.found.items():
            if (
                other["page"] == page.number
                and not (field and other["field"])
                and box.grown(-1).overlaps(Box(*other["box"]))
            ):
                raise InvalidError(path, f"The box overlaps that of {other_path}.")
        self.found[path] = {"page": page.number, "box": [round(each, 2) for each in box], "field": field}


def _the_one_meant(found: list[Any], place: Place, path: str) -> Any:
    where, text = f"Page {place['page']}" if "page" in place else "The PDF", place["anchor"]
    if not found:
        raise InvalidError(path, f"{where} has no text “{text}”. It must match in case, as whole words.")
    if place.get("occurrence", 1) > len(found) or (found[1:] and "occurrence" not in place):
        times = "once" if len(found) == 1 else f"{len(found)} times"
        raise InvalidError(path, f"{where} has “{text}” {times}. Say which, with its page or its occurrence.")
    return found[place.get("occurrence", 1) - 1]
