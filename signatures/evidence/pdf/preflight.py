"""Finding what would stop a PDF from being sealed, by reading its structure and rehearsing on a copy."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.crypt import AuthStatus, StandardSecurityHandler
from pyhanko.pdf_utils.misc import PdfDecodeLimitError
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.pdf_utils.writer import PageObject

from signatures.errors import InvalidError
from signatures.evidence import seals
from signatures.evidence.pdf import appending, pdf_reading, pdf_sealing, standards, tagging, updates
from signatures.evidence.pdf.forms import marking
from signatures.evidence.pdf.pdf_reading import entry

logging.getLogger("pyhanko").setLevel(logging.ERROR)  # it warns of each oddity in a file that it can read

DAMAGED = "The PDF is damaged. Save or export it again."
STRAY_START = (
    "The PDF has stray bytes before its start, which would make a seal invalid. Save or export it again."
)
LOCKED = "The PDF needs a password or a certificate to open. Send a copy without one."
TOO_LARGE = "The PDF unpacks to far more than its size. Print it to a new PDF, and send that."
NO_PAGES = "The PDF has no pages."
NO_CHANGES = "The PDF is certified or locked against all changes. Send a copy from before that was done."

_NO_CHANGES_PERMISSION = 1
_PAGE = re.compile(rb"/Type\s*/Page[\s/>]")
_throwaway_seal = cache(lambda: seals.self_signed("Rehearsal"))


@contextmanager
def checked(data: bytes) -> Iterator[updates.Update]:
    """An update of a sound file. Sealing is then rehearsed on whatever the block has made of it."""
    try:
        reader = _opened(data)
        if cause := _obstacle(reader, data):
            raise InvalidError("file", cause)
        update = updates.update_of(reader)
        if any(map(_forbids_changes, updates.earlier_signatures(update))):
            raise InvalidError("file", NO_CHANGES)
        yield update
        _rehearse(data, update)
    except InvalidError:
        raise
    except PdfDecodeLimitError:
        raise InvalidError("file", TOO_LARGE) from None
    except Exception as error:  # a damaged file can make the parser raise nearly anything
        raise InvalidError("file", DAMAGED) from error


def _opened(data: bytes) -> PdfFileReader:
    if b"%PDF-" not in data[:1024]:
        raise InvalidError("file", "The file is not a PDF." if data else "The file is empty.")
    if not data.startswith(b"%PDF-"):
        raise InvalidError("file", STRAY_START)
    return pdf_reading.open_pdf(data)


def _obstacle(reader: PdfFileReader, data: bytes) -> str | None:
    if reader.encrypted and not _opens_without_password(reader):
        return LOCKED
    if not _objects_are_in_place(reader, data):
        return DAMAGED
    if entry(reader.root["/Pages"], "/Parent", generic.DictionaryObject):  # it is not the tree's real root
        return DAMAGED
    return None if _PageTree(reader, data).count(reader.root.raw_get("/Pages")) else NO_PAGES


def _rehearse(data: bytes, update: updates.Update) -> None:
    marking.finish_form(data, update, [])
    if appending.takes_pages(update):
        page = appending.append_page(update, PageObject([], (0, 0, 1, 1)))
        if standards.claimed_by(update).needs_tags:
            tagging.tag_widget(update, update.add_object(generic.DictionaryObject()), page)
    pdf_sealing.rehearse(update, _throwaway_seal())


def _opens_without_password(reader: PdfFileReader) -> bool:
    by_password = isinstance(reader.security_handler, StandardSecurityHandler)
    return by_password and reader.decrypt("").status is not AuthStatus.FAILED


def _objects_are_in_place(reader: PdfFileReader, data: bytes) -> bool:
    """A viewer rebuilds a file with wrong offsets as it sees fit, so a seal would not fix what is shown."""
    header = re.compile(rb"\s*0*(\d+)\s+\d+\s*obj")
    for reference in pdf_reading.objects_of(reader):
        offset = reader.xrefs[reference]
        if isinstance(offset, int) and offset:
            found = header.match(data, offset)
            if not found or int(found[1]) != reference.idnum:
                return False
    return True


@dataclass
class _PageTree:
    reader: PdfFileReader
    data: bytes
    seen: set[int] = field(default_factory=set)

    def count(self, reference: generic.IndirectObject) -> int:
        """Raises an exception unless the tree is sound: viewers would differ on which pages there are."""
        if self._is_plainly_a_page(reference):
            return 1
        node = reference.get_object()
        if (kids := entry(node, "/Kids", generic.ArrayObject)) is None:
            if node["/Type"] != "/Page":
                raise ValueError("A page is missing.")
            return 1
        if id(kids) in self.seen:
            raise ValueError("The page tree has a loop.")
        self.seen.add(id(kids))
        if (count := sum(map(self.count, kids))) != node["/Count"]:
            raise ValueError("The page tree contradicts itself.")
        return count

    def _is_plainly_a_page(self, reference: generic.IndirectObject) -> bool:
        """Its bytes say so far sooner than the parser would. Sealing reads no page but the first."""
        offset = self.reader.xrefs[reference.reference]
        if not (isinstance(offset, int) and offset):
            return False
        written, end, _ = self.data[offset : offset + 4096].partition(b"endobj")
        return bool(end and _PAGE.search(written)) and b"/Kids" not in written


def _forbids_changes(signature: Any) -> bool:
    """Whether it certifies the file against changes, or locks it as it signs."""
    limits = updates.limits_set_by(signature)
    return any(entry(each, "/P", generic.NumberObject) == _NO_CHANGES_PERMISSION for each in limits)
