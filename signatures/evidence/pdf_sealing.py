"""Adding pages and a PAdES signature after a PDF's own bytes, which stay as they are."""

import io
from typing import Any
from uuid import uuid4

from asn1crypto import x509 as asn1
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import fields, signers
from pyhanko.sign.timestamps import TimeStamper
from pyhanko_certvalidator.registry import SimpleCertificateStore

from signatures.evidence.pdf_reading import objects_of, open_pdf
from signatures.evidence.seals import SealKey

SIGNATURE_BYTES, TIMESTAMP_BYTES = 2048, 16384  # room for them, besides the seal's certificates


class _Signer(signers.Signer):
    """pyHanko's own signer would load and check the private key again for every signature."""

    def __init__(self, seal: SealKey) -> None:
        issuers = SimpleCertificateStore.from_certs(map(_as_asn1, seal.issuers))
        super().__init__(signing_cert=_as_asn1(seal.certificate), cert_registry=issuers)
        self.seal = seal

    async def async_sign_raw(self, data: bytes, digest_algorithm: str, dry_run: bool = False) -> bytes:
        return self.seal.sign(data)


class _Sealer(signers.PdfSigner):
    def init_signing_session(self, pdf_out: Any, existing_fields_only: bool = False) -> Any:
        """pyHanko stops viewers from drawing a form's values, which would blank some filled forms."""
        draws_values = "/AcroForm" in pdf_out.root and pdf_out.root["/AcroForm"].get("/NeedAppearances")
        session = super().init_signing_session(pdf_out, existing_fields_only)
        if draws_values:
            pdf_out.root["/AcroForm"]["/NeedAppearances"] = generic.BooleanObject(True)
        return session


class _Update(IncrementalPdfFileWriter):
    def _update_meta(self) -> None:
        """Leave the metadata alone. pyHanko would add its name, and fail on XMP that viewers ignore."""


def update_of(reader: PdfFileReader) -> IncrementalPdfFileWriter:
    # In a file that understates its size, new objects would take the numbers of its own, and replace them.
    highest = max(each.idnum for each in objects_of(reader))
    reader.trailer["/Size"] = generic.NumberObject(max(reader.trailer["/Size"], highest + 1))
    writer = _Update.from_reader(reader)
    if reader.encrypted:
        writer.encrypt("")  # one that needs a password to open was refused at upload
    return writer


def earlier_signatures(update: IncrementalPdfFileWriter) -> list[generic.DictionaryObject]:
    filled = fields.enumerate_sig_fields(update, filled_status=True)
    return [value.get_object() for _, value, _ in filled]


def takes_pages(update: IncrementalPdfFileWriter) -> bool:
    """New pages would break an earlier signature, and a portfolio or a dynamic form would never show them."""
    return not (
        earlier_signatures(update) or {"/Perms", "/Collection", "/NeedsRendering"} & update.root.keys()
    )


def append_pages(update: IncrementalPdfFileWriter, pdf: bytes) -> None:
    source = open_pdf(pdf)
    kids = source.root["/Pages"]["/Kids"]
    drawn = ("/Type", "/MediaBox", "/Resources", "/Contents")
    pages = generic.ArrayObject(
        generic.DictionaryObject({generic.NameObject(key): kid.get_object().raw_get(key) for key in drawn})
        for kid in kids
    )
    pages.container_ref = kids.container_ref
    imported: Any = update.import_object(pages)  # all at once, so that they share their fonts
    for page in imported:
        # Or else these would be inherited from the document's own pages.
        page["/Rotate"], page["/CropBox"] = generic.NumberObject(0), page["/MediaBox"]
        append_page(update, page)


def append_page(update: IncrementalPdfFileWriter, page: generic.DictionaryObject) -> None:
    """At the root of the page tree. pyHanko's `insert_page` would parse every page to find the last."""
    tree = update.root["/Pages"]
    page["/Parent"] = update.root.raw_get("/Pages")
    tree["/Kids"].append(update.add_object(page))
    tree["/Count"] = generic.NumberObject(tree["/Count"] + 1)
    update.update_container(tree)
    update.update_container(tree["/Kids"])


def seal_pdf(
    update: IncrementalPdfFileWriter, seal: SealKey, *, reason: str, timestamper: TimeStamper | None = None
) -> bytes:
    certificates = sum(len(each.public_bytes(Encoding.DER)) for each in (seal.certificate, *seal.issuers))
    room = certificates + SIGNATURE_BYTES + (TIMESTAMP_BYTES if timestamper else 0)
    # Left to estimate the room, pyHanko would ask the authority for a trial timestamp.
    return _sealer(seal, reason, timestamper).sign_pdf(update, bytes_reserved=2 * room).getvalue()


def rehearse(update: IncrementalPdfFileWriter, seal: SealKey) -> None:
    """The steps of `seal_pdf` that a file can make fail. Making the signature itself would take longer."""
    _sealer(seal, "Rehearsal").init_signing_session(update)
    update.write(io.BytesIO())


def _sealer(seal: SealKey, reason: str, timestamper: TimeStamper | None = None) -> _Sealer:
    details = signers.PdfSignatureMetadata(
        field_name=f"Sayso seal {uuid4().hex[:8]}",
        md_algorithm="sha256",
        subfilter=fields.SigSeedSubFilter.PADES,
        reason=reason,
    )
    return _Sealer(details, _Signer(seal), timestamper=timestamper)


def _as_asn1(certificate: x509.Certificate) -> asn1.Certificate:
    return asn1.Certificate.load(certificate.public_bytes(Encoding.DER))
