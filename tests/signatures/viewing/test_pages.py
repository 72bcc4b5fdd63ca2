import io

import pytest
from PIL import Image

from signatures.viewing import pages
from tests.signatures.evidence import sample_pdfs

CLAUSE = "The tenant shall keep the premises in good repair, and shall tell the landlord of"


def lines(*texts):
    return lambda canvas: [canvas.drawString(50, 500 - 14 * at, text) for at, text in enumerate(texts)]


def test_a_paragraphs_lines_are_joined_and_a_heading_or_an_item_is_not():
    pdf = sample_pdfs.plain(draw=lines("Repairs", CLAUSE, CLAUSE, "2. Rent"))

    assert pages.outline(pdf).pages[0].paragraphs[-3:] == ["Repairs", f"{CLAUSE} {CLAUSE}", "2. Rent"]


def test_what_is_filled_into_a_form_can_be_read_out():
    def form(canvas):
        canvas.acroForm.textfield(name="f1", tooltip="Beneficiary", value="Ana", x=50, y=500)
        canvas.acroForm.textfield(name="hidden", value="unseen", x=50, y=450, annotationFlags="hidden")
        canvas.acroForm.checkbox(name="smoker", checked=True, x=50, y=400)

    [page] = pages.outline(sample_pdfs.plain(draw=form)).pages

    assert dict(page.entries) == {"Beneficiary": "Ana", "smoker": True}


def test_a_page_is_drawn_cropped_and_rotated():
    def turn(pdf):
        pdf.pages[0].Rotate, pdf.pages[0].CropBox = 90, [100, 100, 300, 500]

    pdf = sample_pdfs.edited(sample_pdfs.plain(draw=lambda c: c.rect(100, 100, 20, 20, fill=1)), turn)
    picture = Image.open(io.BytesIO(pages.picture(pdf, 1)))

    assert picture.width / picture.height == pytest.approx(2, abs=0.01)
    assert picture.getpixel((20, 20)) == (0, 0, 0)
    assert picture.getpixel((20, picture.height - 20)) == (255, 255, 255)


def test_a_file_that_the_reader_fails_on_is_refused_in_words():
    with pytest.raises(pages.CannotShowError, match="Download the file"):
        pages.outline(b"%PDF-1.7 and no more")
