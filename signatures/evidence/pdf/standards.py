"""The standards that a PDF claims to meet. Whatever is added to it must meet them too."""

import re
from dataclasses import dataclass

from pyhanko.pdf_utils import generic

from signatures.evidence.pdf.pdf_reading import entry
from signatures.evidence.pdf.updates import Update

# As an element or as an attribute. XMP is often too malformed for a parser, and viewers do not mind.
_CLAIM = re.compile(rb"""(pdfaid:part|pdfaid:conformance|pdfuaid:part)\s*(?:=\s*["']|[^<>]{0,200}>)\s*(\w)""")


@dataclass(frozen=True)
class Claims:
    is_pdfa_1: bool = False  # it allows only old colour profiles, and no transparency
    needs_tags: bool = False  # PDF/UA, or level A of PDF/A
    needs_unicode: bool = False  # for every glyph: those, and level U


def claimed_by(update: Update) -> Claims:
    try:
        metadata = entry(update.root, "/Metadata", generic.StreamObject)
        claims = dict(_CLAIM.findall(metadata.data if metadata is not None else b""))
    except Exception:  # what cannot be unpacked claims nothing
        return Claims()
    is_accessible = b"pdfuaid:part" in claims or claims.get(b"pdfaid:conformance") == b"A"
    tree = entry(update.root, "/StructTreeRoot", generic.DictionaryObject)
    has_tags = bool(tree) and isinstance(update.root.raw_get("/StructTreeRoot"), generic.IndirectObject)
    return Claims(
        is_pdfa_1=claims.get(b"pdfaid:part") == b"1",
        needs_unicode=is_accessible or claims.get(b"pdfaid:conformance") == b"U",
        needs_tags=is_accessible and has_tags,
    )
