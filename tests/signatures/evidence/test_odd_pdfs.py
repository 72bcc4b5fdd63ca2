"""What Poppler and qpdf show without repair is accepted, and is the same once it is sealed."""

import io
from functools import cache

import pikepdf
import pytest

from signatures.evidence import seals
from signatures.evidence.pdf import appending, pdf_reading, pdf_sealing, pdfs, updates
from tests.signatures.evidence import odd_pdfs
from tests.signatures.evidence.sample_pdfs import edited, plain, signed
from tests.signatures.evidence.test_pdfs import picture
from tests.signatures.evidence.tools import valid_signatures

throwaway_seal = cache(lambda: seals.self_signed("Test"))


def sealed(pdf):
    pdfs.prepare(pdf)
    update = updates.update_of(pdf_reading.open_pdf(pdf))
    assert appending.takes_pages(update)
    appending.append_pages(update, plain())
    return pdf_sealing.seal_pdf(update, throwaway_seal(), reason="Test")


def read_without_repair(pdf):
    opened = pikepdf.open(io.BytesIO(pdf), attempt_recovery=False)
    assert opened.pages
    assert opened.get_warnings() == []
    return opened


def assert_sealed(original, result):
    assert result.startswith(original)
    opened = read_without_repair(result)
    assert len(opened.pages) == 2
    assert opened.Root.AcroForm.Fields[-1] == opened.pages[0].Annots[-1]


@pytest.mark.parametrize("kind", odd_pdfs.ODD)
def test_an_odd_file_is_sealed_and_looks_the_same(kind):
    read_without_repair(original := odd_pdfs.ODD[kind])

    assert_sealed(original, result := sealed(original))
    assert valid_signatures(result) == 1
    assert picture(result, 1) == picture(original, 1) != b""


@pytest.mark.parametrize(
    ("place", "entry"), [(place, entry) for place, entries in odd_pdfs.PLACES.items() for entry in entries]
)
def test_a_null_or_dangling_value_is_an_absent_key(place, entry):
    # The standard keeps the settings of encryption out of object streams.
    writers = [odd_pdfs.written] if b"Encrypt" in entry else [odd_pdfs.written, odd_pdfs.packed]
    for nothing in odd_pdfs.NOTHINGS:
        for write in writers:
            original = odd_pdfs.with_nothing_at(place, entry, nothing, write)

            assert_sealed(original, sealed(original))


@pytest.mark.parametrize("annotations", [odd_pdfs.stream(b""), b"<<>>", b"7"])
def test_annotations_that_are_no_list_make_way_for_the_seal(annotations):
    original = odd_pdfs.written(odd_pdfs.objects(annotations, page=b"/Annots 6 0 R"))

    assert_sealed(original, result := sealed(original))
    assert valid_signatures(result) == 1


@pytest.mark.parametrize("kind", ["contents that dangle", "contents that dangle, in an object stream"])
def test_a_dangling_reference_does_not_come_to_mean_part_of_the_certificate(kind):
    opened = read_without_repair(sealed(odd_pdfs.ODD[kind]))

    assert [each for each in opened.pages[0].Contents if each is not None] == [opened.get_object(4, 0)]


def test_a_forms_own_fields_stay_in_their_order():
    fields = (b"<</FT/Tx/T(%s)>>" % name for name in (b"rent", b"deposit"))
    opened = read_without_repair(
        sealed(odd_pdfs.written(odd_pdfs.with_a_form(b"<</Fields[6 0 R 7 0 R]>>", *fields)))
    )

    assert [each.T for each in opened.Root.AcroForm.Fields][:-1] == ["rent", "deposit"]


def test_an_earlier_signature_is_found_under_a_field_with_no_name():
    def nest(pdf):
        form = pdf.Root.AcroForm
        form.Fields = [pdf.make_indirect(pikepdf.Dictionary(Kids=form.Fields))]

    assert not appending.takes_pages(updates.update_of(pdf_reading.open_pdf(edited(signed(), nest))))


def test_fields_that_share_their_children_are_each_read_once():
    """Followed blindly, forty levels would be a million million fields."""
    levels = (b"<</T()/Kids[%d 0 R %d 0 R]>>" % (number, number) for number in range(7, 47))

    pdfs.prepare(odd_pdfs.written(odd_pdfs.with_a_form(b"<</Fields[6 0 R]>>", *levels)))
