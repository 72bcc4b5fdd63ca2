import io
import re
from datetime import UTC, datetime
from functools import cache

import pikepdf
import pytest
from django.utils import timezone
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign.fields import MDPPerm

from signatures.places import Places
from tests.signatures.evidence.forms import samples
from tests.signatures.evidence.forms.tools import in_box, in_field, sealed, standing, text_within, values_in
from tests.signatures.evidence.sample_pdfs import edited, form_filled_by_a_script, plain, signed
from tests.signatures.evidence.tools import poppler, text_of

application = cache(samples.application)
SIGNATURE, WITNESS, SIGNED_ON = (60, 656, 200, 36), (60, 716, 200, 36), (300, 674, 100, 18)


def with_another_insured(pdf):
    """As a viewer saves it: after the sealed bytes."""
    update = IncrementalPdfFileWriter(io.BytesIO(pdf))
    field = next(each for each in update.root["/AcroForm"]["/Fields"] if each.get_object()["/T"] == "insured")
    field.get_object()["/V"] = generic.TextStringObject("Somebody else")
    update.mark_update(field)
    update.write(saved := io.BytesIO())
    return saved.getvalue()


def test_each_signer_gets_a_mark_and_a_date_in_the_operators_zone(organisation, settings, monkeypatch):
    settings.TIME_ZONE = "America/Chicago"
    monkeypatch.setattr(timezone, "now", lambda: datetime(2040, 3, 5, 2, 30, tzinfo=UTC))
    pdf = sealed(
        organisation,
        application(),
        Places(in_field("signature"), in_field("signed_on")),
        Places(in_field("witness"), in_field("day")),
    )

    mark = r"Signer 1 Signed by voice · 4 Mar 2040, 20:30 CST Certificate (\w{8})"
    reference = re.fullmatch(mark, text_within(pdf, SIGNATURE))[1]
    assert f"Sayso document {reference}" in text_of(pdf)
    assert text_within(pdf, WITNESS).startswith("Signer 2")
    assert text_within(pdf, SIGNED_ON) == "03/04/2040"
    assert values_in(pdf)["day"] == "03042040"
    assert text_of(pdf, "-l", "1").count("Signed by voice") == 2
    assert b"not signed" not in poppler("pdfsig", pdf, "-nocert")


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_mark_is_upright_in_its_box_on_a_turned_and_cropped_page(organisation, degrees):
    pdf = sealed(organisation, samples.turned(plain(), degrees), Places(in_box(200, 300, 200, 36)))

    assert text_within(pdf, (200, 300, 100, 16)) == "Signer 1"


def test_signers_with_no_place_share_one_mark_at_the_head_of_the_first_page(organisation):
    pdf = sealed(organisation, plain(), *[Places()] * 5)

    assert "Signer 1, Signer 2, Signer 3 and 2 others" in text_within(pdf, (300, 0, 295, 50))


def test_a_page_with_no_blank_room_grows_a_strip_for_the_mark(organisation):
    full = plain(draw=lambda canvas: canvas.grid(range(0, 600, 20), range(0, 860, 20)))

    assert "Signer 1" in text_within(sealed(organisation, full), (0, 842, 595, 40))


def test_the_mark_of_a_test_says_that_it_is_one(organisation):
    pdf = sealed(organisation, application(), Places(in_field("signature")), is_test=True)

    assert "TEST: NOT A REAL SIGNATURE" in text_within(pdf, SIGNATURE)
    assert "Signed by voice" not in text_within(pdf, SIGNATURE)


def test_what_was_left_to_the_viewer_is_drawn(organisation):
    def leave_a_box(pdf):
        samples.add_field(pdf, FT=pikepdf.Name.Btn, T="agreed", V=pikepdf.Name.Yes, Rect=[50, 600, 64, 614])

    pdf = sealed(organisation, edited(form_filled_by_a_script(), leave_a_box))

    assert "1250" in text_of(pdf, "-l", "1")
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        assert "/NeedAppearances" not in opened.Root.AcroForm
        box = opened.Root.AcroForm.Fields[1]
        assert box.AP.N[box.AS].read_bytes() != box.AP.N.Off.read_bytes()


def test_a_sealed_form_is_read_only_and_any_later_edit_breaks_its_seal(organisation):
    pdf = sealed(organisation, application(), Places(in_field("signature")), values={"insured": "Sample"})

    with pikepdf.open(io.BytesIO(pdf)) as opened:
        assert all(each.Ff & 1 for each in list(opened.Root.AcroForm.Fields)[:-1])
    assert standing(pdf) == [True]
    assert standing(with_another_insured(pdf)) == [False]
    assert b"Not total document signed" in poppler("pdfsig", with_another_insured(pdf), "-nocert")


@pytest.mark.parametrize("certified", [None, MDPPerm.FILL_FORMS])
def test_under_an_earlier_signature_each_mark_is_a_seal_and_the_last_locks_the_file(organisation, certified):
    original = signed(certified, pdf=application())
    places = [Places(in_field("signature"), in_field("signed_on")), Places(in_field("witness"))]
    pdf = sealed(organisation, original, *places, values={"state": "Texas"})

    assert pdf.startswith(original)
    assert text_within(pdf, WITNESS).startswith("Signer 2 Signed by voice")
    assert standing(pdf) == [True] * 4
    assert standing(with_another_insured(pdf))[-1] is False


def test_boxes_on_a_signed_flat_pdf_leave_its_signature_valid(organisation):
    pdf = sealed(
        organisation, signed(), Places(in_box(60, 300, 200, 36), in_box(300, 300, 100, 16)), Places()
    )

    assert text_within(pdf, (60, 300, 200, 36)).startswith("Signer 1")
    assert standing(pdf) == [True] * 4


def test_a_widget_whose_type_is_null_has_that_of_its_field(organisation):
    def with_a_null_type(pdf):
        [billing] = (each for each in pdf.Root.AcroForm.Fields if each.T == "billing")
        billing.Kids[0].FT = pikepdf.Name.Gone

    pdf = edited(application(), with_a_null_type).replace(b"/FT /Gone", b"/FT  null")

    assert b"/FT  null" in pdf
    assert values_in(sealed(organisation, pdf, values={"billing": "Monthly"}))["billing"] == "/Monthly"
