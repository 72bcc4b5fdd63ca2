"""Changing a PDF by adding to its end, so that its own bytes stay as they are."""

import io
from typing import Any, BinaryIO
from uuid import uuid4

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.reader import PdfFileReader

from signatures.evidence.pdf.pdf_reading import (
    Kind,
    dictionaries_in,
    entry,
    numbers_referred_to,
    objects_of,
)

MOST_NEW_OBJECTS = 20_000  # far more than a certificate's pages and tags, and a form's appearances


class Update(IncrementalPdfFileWriter):
    def _update_meta(self) -> None:
        """Leave the metadata alone. pyHanko would add its name, and fail on XMP that viewers ignore."""

    def _write_header(self, stream: BinaryIO) -> None:
        super()._write_header(stream)
        stream.write(b"\n")  # a file may end without one, and its %%EOF would swallow our first line

    def register_annotation(self, page_ref: Any, annot_ref: Any) -> None:
        drop_unless(page_ref.get_object(), "/Annots", generic.ArrayObject)
        super().register_annotation(page_ref, annot_ref)

    def keep_encryption(self) -> None:
        """Some writers put its settings in the trailer itself, and pyHanko needs them to have a number."""
        if not isinstance(settings := self.trailer.raw_get("/Encrypt"), generic.IndirectObject):
            self._encrypt = self.add_object(settings)

    def put(self, dictionary: generic.DictionaryObject, **entries: Any) -> None:
        """Change entries of one of the file's dictionaries. None removes an entry."""
        for key, value in entries.items():
            if value is not None:
                dictionary[f"/{key}"] = as_pdf(value)
            elif dictionary.pop(f"/{key}", None) is None:
                continue
            self.update_container(dictionary)

    def extend(self, dictionary: generic.DictionaryObject, key: str, *values: Any) -> None:
        """Add to one of the file's lists, which may be missing."""
        if (listed := entry(dictionary, f"/{key}", generic.ArrayObject)) is None:
            self.put(dictionary, **{key: list(values)})
        else:
            listed.extend(map(as_pdf, values))
            self.update_container(listed)

    def has_added(self, reference: generic.IndirectObject) -> bool:
        return bool(reference.idnum >= self.prev.trailer["/Size"])

    def as_bytes(self) -> bytes:
        self.write(written := io.BytesIO())
        return written.getvalue()


def as_pdf(value: Any) -> Any:
    """A Python value as a PDF's. A string is text, and a dictionary's keys need no solidus."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            return generic.DictionaryObject({name(key): as_pdf(each) for key, each in value.items()})
        case list() | tuple():
            return generic.ArrayObject(map(as_pdf, value))
        case str():
            return generic.TextStringObject(value)
        case int():
            return generic.NumberObject(value)
    return generic.FloatObject(f"{value:.3f}")


def name(text: str) -> generic.NameObject:
    return generic.NameObject(f"/{text}")


def drop_unless(dictionary: Any, key: str, kind: type[Kind]) -> Kind | None:
    """A value that viewers ignore must make way for the one that the seal needs."""
    if (value := entry(dictionary, key, kind)) is None and dictionary:
        dictionary.pop(key, None)
    return value


def update_of(reader: PdfFileReader) -> Update:
    if reader.encrypted:
        reader.decrypt("")  # one that needs a password to open was refused at upload
    elif len(entry(reader.trailer_view, "/ID", generic.ArrayObject) or ()) != 2:
        reader.trailer["/ID"] = generic.ArrayObject([generic.ByteStringObject(uuid4().bytes)] * 2)
    reader.trailer["/Size"] = generic.NumberObject(_first_unused_number(reader))
    writer = Update(reader.stream, prev=reader)
    if reader.encrypted:
        writer.keep_encryption()
    return writer


def _first_unused_number(reader: PdfFileReader) -> int:
    """A file can understate its size, and a dangling reference must not come to mean an object of ours."""
    first = max(reader.trailer["/Size"], 1 + max(each.idnum for each in objects_of(reader)))
    for number in sorted({each for each in numbers_referred_to(reader) if each >= first}):
        if number < first + MOST_NEW_OBJECTS:
            first = number + 1
    return first


def earlier_signatures(update: Update) -> list[generic.DictionaryObject]:
    """The value of any other kind of field is text, a stream of text, a name or a list."""
    form = entry(update.root, "/AcroForm", generic.DictionaryObject)
    waiting, seen, values = [entry(form, "/Fields", generic.ArrayObject)], set(), [certification(update)]
    while waiting:
        if id(listed := waiting.pop()) not in seen:
            seen.add(id(listed))
            for field in dictionaries_in(listed):
                values.append(entry(field, "/V", generic.DictionaryObject))
                waiting.append(entry(field, "/Kids", generic.ArrayObject))
    return [each for each in values if each and not isinstance(each, generic.StreamObject)]


def certification(update: Update) -> generic.DictionaryObject | None:
    """The signature of an author, which says what others may still change."""
    return entry(entry(update.root, "/Perms", generic.DictionaryObject), "/DocMDP", generic.DictionaryObject)


def limits_set_by(signature: generic.DictionaryObject) -> list[generic.DictionaryObject]:
    references = dictionaries_in(entry(signature, "/Reference", generic.ArrayObject))
    limits = (entry(each, "/TransformParams", generic.DictionaryObject) for each in references)
    return [each for each in limits if each]


def shows_its_pages(update: Update) -> bool:
    """A portfolio or a dynamic XFA form has only a stand-in page, which Acrobat never shows."""
    is_portfolio = entry(update.root, "/Collection", generic.DictionaryObject) is not None
    return not (is_portfolio or entry(update.root, "/NeedsRendering", generic.BooleanObject))
