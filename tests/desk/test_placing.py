"""Filling a PDF's fields and placing its signers, on the desk."""

import json
from functools import cache

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from partners.models import Template
from signatures.models import Document, Signature
from signatures.storage import files
from tests.browser import axe_findings
from tests.desk.people import url
from tests.desk.test_sending_in_the_browser import choose, fill_in_a_document, press, visit  # noqa: F401 (a fixture)
from tests.records import STATEMENT
from tests.signatures.evidence.forms import samples
from tests.signatures.evidence.forms.tools import values_in
from tests.signatures.evidence.sample_pdfs import plain

application = cache(samples.application)


def click_on_the_page(page, number, left, top, *, page_width):
    """In points."""
    picture = page.get_by_role("img", name=f"Page {number}")
    expect(picture).to_be_visible()
    scale = picture.bounding_box()["width"] / page_width
    page.locator("#paper").click(position={"x": left * scale, "y": top * scale})


def test_a_clerk_places_by_click_and_by_keyboard_and_a_refusal_loses_neither(page, visit):  # noqa: F811
    pdf = samples.turned(plain(2), 90)
    visit("documents_send")
    fill_in_a_document(page)
    choose(page, "PDF", "turned.pdf", pdf)
    page.get_by_text("Choose where each signer signs").click()
    click_on_the_page(page, 1, 300, 200, page_width=760)
    expect(page.locator("#places")).to_contain_text("Signer 1's signature: page 1")
    press(page, "Next page")
    expect(page.get_by_role("img", name="Page 2")).to_be_visible()
    for thing in ("Signer 2's date", "Signer 1's date"):
        page.get_by_role("combobox", name="What").select_option(label=thing)
        page.get_by_role("button", name="Place it").press("Enter")
        expect(page.get_by_role("button", name=thing, exact=True)).to_be_focused()
    for key in ("ArrowLeft", "ArrowDown", "ArrowDown", "Shift+ArrowRight"):
        page.keyboard.press(key)
    assert axe_findings(page) == []
    press(page, "Send")
    expect(page.get_by_text("Signer 2 has a place, but no name.")).to_be_visible()

    choose(page, "PDF", "turned.pdf", pdf)
    page.get_by_text("Choose where each signer signs").click()
    press(page, "Remove Signer 2's date")
    press(page, "Send")

    expect(page.get_by_text("The document is sent.")).to_be_visible()
    signature = Signature.objects.get()
    assert signature.signature_field["box"] == pytest.approx([200, 182, 200, 36], abs=3)
    assert signature.date_field == {"page": 2, "box": [241, 417, 112, 16], "field": ""}


def test_a_template_keeps_its_fields_and_places_for_each_document(page, visit):  # noqa: F811
    visit("templates_add")
    page.get_by_label("Name").fill("Application")
    page.get_by_label("Title").fill("Application")
    page.get_by_label("Statement").fill(STATEMENT)
    choose(page, "PDF", "application.pdf", application())
    page.get_by_text("Fill in its fields").click()
    for field, value in (("insured", "{{name}}"), ("tobacco", "{{smokes}}"), ("history", "{{history}}")):
        page.get_by_label(field, exact=True).fill(value)
    page.get_by_text("Choose where each signer signs").click()
    click_on_the_page(page, 1, 100, 670, page_width=612)
    expect(page.locator("#places")).to_contain_text("in the field signature")
    assert axe_findings(page) == []
    press(page, "Add")
    expect(page.get_by_text("Signs on page 1, in the field signature")).to_be_visible()

    visit("templates_send", Template.objects.get())
    page.get_by_label("Smokes").select_option("Yes")
    page.get_by_label("Name").first.fill("Sample One")
    page.get_by_label("Your id for them").first.fill("1")
    press(page, "Send")

    expect(page.get_by_text("The document is sent.")).to_be_visible()
    filled = values_in(files.read(Document.objects.get()))
    assert {"insured": "Sample One", "tobacco": "/Yes", "history": ""}.items() <= filled.items()
    assert Signature.objects.get().signature_field["field"] == "signature"


@pytest.mark.parametrize(
    ("layout", "told"),
    [
        ({"fields": {"name": "x"}, "places": []}, "The PDF has no field “name”."),
        ({"fields": {}, "places": [{"date_field": "tobacco"}]}, "Signer 1's date: “tobacco” is a checkbox"),
        ({"fields": [], "places": {}}, "The places could not be read."),
    ],
)
def test_a_refusal_is_shown_beside_the_pages(sender, layout, told):
    pdf = SimpleUploadedFile("application.pdf", application())
    form = {"name": "A", "title": "A", "statement": STATEMENT, "file": pdf, "layout": json.dumps(layout)}

    [error] = sender.post(url("templates_add"), form).context["form"].errors["layout"]

    assert error.startswith(told)


def test_a_file_that_is_no_pdf_is_named_as_such_at_once(sender):
    form = {"file": SimpleUploadedFile("notes.pdf", b"notes"), "page": 1}

    assert sender.post(url("templates_pdf_page"), form).json() == {"problem": "The file is not a PDF."}
