"""Adding the pages of one PDF after those of another."""

from typing import Any

from pyhanko.pdf_utils import generic

from signatures.evidence.pdf import standards, tagging
from signatures.evidence.pdf.pdf_reading import open_pdf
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
    return list(imported)


def append_page(update: Update, page: generic.DictionaryObject) -> generic.IndirectObject:
    """At the root of the page tree. pyHanko's `insert_page` would parse every page to find the last."""
    tree = update.root["/Pages"]
    page["/Parent"] = update.root.raw_get("/Pages")
    update.extend(tree, "Kids", added := update.add_object(page))
    update.put(tree, Count=tree["/Count"] + 1)
    return added
