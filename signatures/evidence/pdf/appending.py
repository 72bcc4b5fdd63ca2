"""Adding the pages of one PDF after those of another."""

import io
from typing import Any

from fontTools.ttLib import TTFont
from pyhanko.pdf_utils import generic

from signatures.evidence.pdf import standards, tagging
from signatures.evidence.pdf.pdf_reading import entry, open_pdf
from signatures.evidence.pdf.updates import Update, earlier_signatures, shows_its_pages


def takes_pages(update: Update) -> bool:
    """New pages would break an earlier signature."""
    return shows_its_pages(update) and not earlier_signatures(update)


def append_pages(update: Update, pdf: bytes) -> None:
    source = open_pdf(pdf)
    kids = source.root["/Pages"]["/Kids"]
    added = {}
    for kid, page in zip(
        kids, copies_of(update, kids, "/Type", "/MediaBox", "/Resources", "/Contents"), strict=True
    ):
        # Or else these would be inherited from the document's own pages.
        page["/Rotate"], page["/CropBox"] = generic.NumberObject(0), page["/MediaBox"]
        added[kid.idnum] = append_page(update, page)
    if standards.claimed_by(update).needs_tags:
        tagging.copy_tags(update, source, added)


def copies_of(update: Update, pages: generic.ArrayObject, *keys: str) -> list[generic.DictionaryObject]:
    """These entries of another file's pages, imported all at once so that they share their fonts."""
    chosen = generic.ArrayObject(
        generic.DictionaryObject({generic.NameObject(key): page.get_object().raw_get(key) for key in keys})
        for page in pages
    )
    chosen.container_ref = pages.container_ref
    imported: Any = update.import_object(chosen)
    if standards.claimed_by(update).needs_unicode:
        fonts: list[Any] = [
            entry(page["/Resources"], "/Font", generic.DictionaryObject) or {} for page in imported
        ]
        for font in {each.idnum: each for listed in fonts for each in listed.values()}.values():
            _map_every_glyph(update, font.get_object())
    return list(imported)


def _map_every_glyph(update: Update, font: Any) -> None:
    """Where a letter takes several glyphs, as in Indic scripts, Typst gives only one of them a meaning."""
    descriptor = font["/DescendantFonts"][0]["/FontDescriptor"] if "/DescendantFonts" in font else None
    if (program := entry(descriptor, "/FontFile2", generic.StreamObject)) is None:
        return
    mapping = font["/ToUnicode"].data
    glyphs = TTFont(io.BytesIO(program.data), lazy=True)["maxp"].numGlyphs
    missing = [b"<%04X> " % each for each in range(1, glyphs) if b"\n<%04X> " % each not in mapping]
    added = b"".join(
        b"1 beginbfchar\n%s<200B>\nendbfchar\n" % each for each in missing
    )  # a space of no width
    if added:
        whole = generic.StreamObject(stream_data=mapping.replace(b"endcmap", added + b"endcmap"))
        update.put(font, ToUnicode=update.add_object(whole))


def append_page(update: Update, page: generic.DictionaryObject) -> generic.IndirectObject:
    """At the root of the page tree. pyHanko's `insert_page` would parse every page to find the last."""
    tree = update.root["/Pages"]
    page["/Parent"] = update.root.raw_get("/Pages")
    update.extend(tree, "Kids", added := update.add_object(page))
    update.put(tree, Count=tree["/Count"] + 1)
    return added
