"""Sending and sealing forms, and reading the results with qpdf, Poppler and pyHanko."""

import io
import re

import pikepdf
from pyhanko.sign.validation import validate_pdf_signature
from pyhanko_certvalidator import ValidationContext

from signatures import scripts
from signatures.evidence.pdf.pdf_reading import open_pdf
from signatures.places import Places
from signatures.services import documents
from tests.records import STATEMENT, reloaded, signed_and_checked
from tests.signatures.evidence.tools import fetched, poppler


def in_field(name):
    return {"field": name}


def in_box(*box, page=1):
    return {"page": page, "box": list(box)}


def sealed(organisation, pdf, *places, values=None, **options):
    """Signed by one signer for each of `places`."""
    script = scripts.of_statement(STATEMENT, STATEMENT)
    signers = [
        documents.SignerRequest(str(number), f"Signer {number}", script, places=each)
        for number, each in enumerate(places or [Places()], 1)
    ]
    document = documents.create(
        organisation, pdf=pdf, values=values, signers=signers, title="Form", by="test", **options
    )
    for signature in document.signatures.all():
        signed_and_checked(signature)
    return fetched(reloaded(document))


def values_in(pdf):
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        return {
            str(each.T): each.V.unparse().decode()
            if isinstance(each.get("/V"), pikepdf.Array)
            else str(each.get("/V", ""))
            for each in opened.Root.AcroForm.Fields
            if each.FT != "/Sig"
        }


def words_in(pdf, page=1):
    """Each word that Poppler finds, with its middle in points from the top left of the page as shown."""
    found = poppler(
        "pdftotext", pdf, "-bbox", "-cropbox", "-f", str(page), "-l", str(page), after=["-"]
    ).decode()
    corners = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', found)
    return [
        (word, (float(x0) + float(x1)) / 2, (float(y0) + float(y1)) / 2) for x0, y0, x1, y1, word in corners
    ]


def text_within(pdf, box, page=1):
    left, top, width, height = box
    return " ".join(
        word for word, x, y in words_in(pdf, page) if 0 < x - left < width and 0 < y - top < height
    )


def standing(pdf):
    """Of each digital signature: whether pyHanko finds it intact, and every later change permitted."""
    return [
        validate_pdf_signature(each, ValidationContext([each.signer_cert])).bottom_line
        for each in open_pdf(pdf).embedded_signatures
    ]
