import io
from functools import cache

import pikepdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signatures.errors import InvalidError
from signatures.evidence.pdf import pdfs
from tests.signatures.evidence import odd_pdfs
from tests.signatures.evidence.forms import samples
from tests.signatures.evidence.forms.tools import standing, text_within, values_in, words_in
from tests.signatures.evidence.sample_pdfs import edited, signed
from tests.signatures.evidence.tools import text_of

application = cache(samples.application)


def filled(pdf=None, **values):
    return pdfs.prepare(pdf or application(), values).pdf


def field_of(pdf, name):
    return next(each for each in pdf.Root.AcroForm.Fields if name == each.T)


def test_every_kind_of_field_holds_and_shows_its_value_after_the_original_bytes():
    pdf = filled(
        insured="Sample Signer",
        history="None.\nNone at all.",
        state="Texas",
        riders="Accident\nwaiver",
        billing="Yearly",
        by_email=False,
        tobacco=True,
    )

    assert pdf.startswith(application())
    expected = {
        "insured": "Sample Signer",
        "history": "None.\nNone at all.",
        "state": "TX",
        "riders": "[ (Accident) (Waiver) ]",
        "billing": "/Yearly",
        "by_email": "/No",
        "tobacco": "/Yes",
        "no_tobacco": "/Off",
    }
    assert expected.items() <= values_in(pdf).items()
    assert text_within(pdf, (60, 84, 250, 18)) == "Sample Signer"
    assert text_within(pdf, (60, 122, 250, 60)) == "None. None at all."
    assert text_within(pdf, (60, 242, 120, 20)) == "Texas"
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        assert [str(each.AS) for each in field_of(opened, "billing").Kids] == ["/Off", "/Yearly"]
        assert field_of(opened, "insured").Ff & 1
        assert not field_of(opened, "initials").Ff & 1


def test_a_comb_has_one_character_in_the_middle_of_each_cell():
    cells = {
        word: round((x - 60) / 20, 1) for word, x, y in words_in(filled(policy="AB 12")) if 202 < y < 222
    }

    assert cells == {"A": 0.5, "B": 1.5, "1": 3.5, "2": 4.5}


@pytest.mark.parametrize(
    "name", ["Nguyễn Zoë", "Дарья", "山田", "김민", "שלום", "สมชาย", "ሰላም", "#let x = 1) \\ $"]
)
def test_any_script_that_the_certificate_prints_is_drawn_and_markup_stays_text(name):
    pdf = filled(insured=name)

    assert values_in(pdf)["insured"] == name
    assert set(name) <= set(text_of(pdf))


def test_a_long_value_shrinks_to_stay_within_its_field():
    address = "Apartment 1204, The Old Mill Building, 1500 Station Road, Northtown"

    assert text_within(filled(insured=address), (60, 84, 250, 18)) == address


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("insurd", "x", "no field “insurd”. Did you mean “insured”"),
        ("insured", "word " * 19, "too long"),
        ("insured", "two\nlines", "one line"),
        ("insured", True, "takes text"),
        ("insured", "\u202egnis", "U\\+202E"),
        ("insured", "\U00013000", "U\\+13000"),
        ("history", "word " * 200, "too long"),
        ("history", "W" * 600, "too long"),
        ("policy", "123456789", "takes 8 characters"),
        ("state", "Ohio", "“New York” or “Texas”"),
        ("billing", True, "“Monthly” or “Yearly”"),
        ("tobacco", "sometimes", "true or false"),
        ("signature", "Sample Signer", "signature_field"),
        ("pin", "1234", "password"),
    ],
)
def test_a_value_that_cannot_go_in_is_refused_by_the_fields_name(name, value, cause):
    pdf = edited(application(), lambda pdf: field_of(pdf, "insured").__delitem__("/MaxLen"))

    with pytest.raises(InvalidError, match=cause) as refusal:
        filled(pdf, initials="SS", **{name: value})
    assert refusal.value.field == f"fields.{name}"
    assert f"“{name}”" in str(refusal.value)


@settings(max_examples=25, deadline=None)
@given(st.sampled_from(["insured", "history", "policy"]), st.text(max_size=30))
def test_any_text_is_either_stored_or_refused_for_its_own_sake(name, text):
    try:
        stored = values_in(filled(**{name: text}))[name]
    except InvalidError as refusal:
        stored = text if refusal.field == f"fields.{name}" else str(refusal)

    assert stored.split() == text.split()


def test_a_field_inherits_its_name_and_kind_and_shows_in_each_of_its_widgets():
    widget = b"<</Subtype/Widget/F 4/Parent 7 0 R/Rect[50 %d 250 %d]>>"
    objects = (b"<</T(tenant)/FT/Tx/Kids[7 0 R]>>", b"<</T(name)/Parent 6 0 R/Kids[8 0 R 9 0 R]>>")
    pdf = odd_pdfs.written(
        odd_pdfs.with_a_form(b"<</Fields[6 0 R]>>", *objects, widget % (100, 120), widget % (150, 170))
    )

    def show(opened):
        opened.pages[0].Annots = list(opened.Root.AcroForm.Fields[0].Kids[0].Kids)

    assert text_of(filled(edited(pdf, show), **{"tenant.name": "Sample"})).count("Sample") == 2


@pytest.mark.parametrize("revision", [3, 4, 6])
def test_an_encrypted_form_is_filled(revision):
    lock = pikepdf.Encryption(owner="owner", R=revision, aes=revision > 3, metadata=revision > 3)
    pdf = filled(edited(application(), encryption=lock), insured="Sample Signer", state="Texas", tobacco=True)

    assert values_in(pdf)["state"] == "TX"
    assert "Sample Signer" in text_of(pdf)


def test_the_xfa_copy_of_a_form_is_dropped_and_a_dynamic_form_is_refused():
    def add_xfa(pdf, is_dynamic=False):
        pdf.Root.AcroForm.XFA, pdf.Root.NeedsRendering = pdf.make_stream(b"<xdp/>"), is_dynamic

    with pikepdf.open(io.BytesIO(filled(edited(application(), add_xfa), insured="x"))) as opened:
        assert "/XFA" not in opened.Root.AcroForm
    with pytest.raises(InvalidError, match="XFA"):
        filled(edited(application(), lambda pdf: add_xfa(pdf, is_dynamic=True)), insured="x")


def test_filling_leaves_an_earlier_signature_valid_and_respects_its_locks():
    pdf = signed(pdf=application(), fields_locked=["no_tobacco"])

    assert standing(filled(pdf, insured="Sample Signer", state="TX", tobacco=True)) == [True]
    for name, value in (("no_tobacco", True), ("billing", "Yearly")):
        with pytest.raises(InvalidError, match=f"“{name}” would break an earlier"):
            filled(pdf, **{name: value})
