import io
from unittest import mock

import numpy as np
import pikepdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pyhanko.pdf_utils import generic
from pyhanko.sign.validation import validate_pdf_signature
from pyhanko_certvalidator import ValidationContext

from signatures.errors import InvalidError
from signatures.evidence import downloads, seals
from signatures.evidence.pdf import appending, pdf_reading, pdf_sealing, pdfs, updates
from signatures.models import EvidenceKind
from tests.records import make_document
from tests.signatures.evidence.sample_pdfs import (
    ALREADY_SIGNED,
    SEALABLE,
    UNSEALABLE,
    in_one_object_stream,
    plain,
)
from tests.signatures.evidence.tools import completed, fetched, poppler, text_of, valid_signatures


def pages_in(pdf):
    with pikepdf.open(io.BytesIO(pdf.rstrip(b"\0")), attempt_recovery=False) as opened:
        return len(opened.pages)


def picture(pdf, page):
    return poppler("pdftoppm", pdf, "-r", "30", "-gray", "-cropbox", "-f", str(page), "-l", str(page))


def assert_only_blank_paper_changed(original, sealed):
    """The first page may have grown at its foot."""
    before, after = (np.asarray(Image.open(io.BytesIO(picture(each, 1)))) for each in (original, sealed))
    changed = before[:-1] != after[: len(before) - 1]
    assert (before[:-1][changed] > 190).all()


@pytest.mark.parametrize("kind", SEALABLE)
def test_a_pdf_as_people_have_it_is_sealed_and_marked_where_nothing_is_covered(organisation, kind):
    original = SEALABLE[kind]()
    document = completed(organisation, pdf=original)
    sealed, certificate = fetched(document), fetched(document, EvidenceKind.CERTIFICATE)

    assert sealed.startswith(original)
    assert valid_signatures(sealed) == valid_signatures(certificate) == 1
    assert b"Total document signed" in poppler("pdfsig", sealed, "-nocert")
    assert pages_in(sealed) == pages_in(original) + pages_in(certificate)
    assert_only_blank_paper_changed(original, sealed)
    assert "Signed by voice" in text_of(sealed, "-l", "1")
    assert picture(sealed, pages_in(original) + 1) == picture(certificate, 1)


@pytest.mark.parametrize("kind", ALREADY_SIGNED)
def test_an_earlier_signature_stays_valid_and_the_certificate_goes_beside_it(organisation, kind):
    original = ALREADY_SIGNED[kind]()
    document = completed(organisation, pdf=original)
    sealed, certificate = downloads.signers_copy(document.signatures.get(), by="test")

    assert valid_signatures(sealed.data) == 2
    assert pages_in(sealed.data) == pages_in(original)
    assert "Certificate of signing" in text_of(certificate.data)
    earlier, ours = pdf_reading.open_pdf(sealed.data).embedded_signatures
    assert validate_pdf_signature(earlier, ValidationContext([earlier.signer_cert])).bottom_line
    assert document.evidence.get(kind=EvidenceKind.CERTIFICATE).sha256 in ours.sig_object["/Reason"]


@pytest.mark.parametrize("kind", UNSEALABLE)
def test_what_could_not_be_sealed_is_refused_at_upload_with_the_cause(organisation, kind):
    make, cause = UNSEALABLE[kind]

    with pytest.raises(InvalidError, match=cause):
        make_document(organisation, pdf=make())


def test_ten_times_the_pages_in_one_object_stream_take_ten_times_the_parsing():
    def numbers_parsed(pdf):
        parse = generic.NumberObject.read_from_stream
        with mock.patch.object(generic.NumberObject, "read_from_stream", side_effect=parse) as counted:
            pdfs.prepare(pdf)
        return counted.call_count

    assert 0 < numbers_parsed(in_one_object_stream(200)) <= 10 * numbers_parsed(in_one_object_stream(20))


@settings(max_examples=150)
@given(st.integers(0, 10_000), st.integers(0, 255))
def test_a_file_with_any_byte_changed_is_either_refused_or_sealable(position, byte):
    damaged = bytearray(original := plain(2))
    damaged[position % len(damaged)] = byte
    try:
        pdfs.prepare(bytes(damaged))
    except InvalidError:
        return
    update = updates.update_of(pdf_reading.open_pdf(bytes(damaged)))
    appending.append_pages(update, original)

    assert pdf_sealing.seal_pdf(update, seals.self_signed("Test"), reason="Test").startswith(damaged)
