"""The document's pages inside the signing page."""

from typing import Any

from django.http import HttpRequest

from signatures.models import Signature
from signatures.storage import files
from signatures.viewing import pages

MOST_DIGITS = 6


def page_numbers(written: list[str]) -> list[int]:
    """Whatever is no page's number is passed over."""
    return [int(each) for each in written if each.isdecimal() and len(each) <= MOST_DIGITS and int(each)]


def viewer(request: HttpRequest, signature: Signature) -> dict[str, Any]:
    """A long document is shown in parts, and `?page=` chooses the part that holds that page."""
    wanted = [*page_numbers(request.GET.getlist("page")), 1][0]
    first, pdf = wanted - (wanted - 1) % pages.PAGES_AT_ONCE, files.read(signature.document)
    try:
        outline = pages.outline(pdf, first=first)
        if not outline.pages:
            outline = pages.outline(pdf)
    except pages.CannotShowError:
        return {}
    first, last = outline.pages[0].number, outline.pages[-1].number
    return {
        "outline": outline,
        "place": signature.signature_field,
        "earlier_page": first - 1,
        "later_page": last + 1 if last < outline.count else None,
    }
