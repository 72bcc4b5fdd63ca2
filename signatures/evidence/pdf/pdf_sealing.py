"""Adding a PAdES signature that locks a PDF."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from uuid import uuid4

from asn1crypto import x509 as asn1
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils import generic
from pyhanko.sign import fields, signers
from pyhanko.sign.timestamps import TimeStamper
from pyhanko.stamp import NoOpStampStyle
from pyhanko_certvalidator.registry import SimpleCertificateStore

from signatures.evidence.pdf import standards
from signatures.evidence.pdf.pdf_reading import entry, open_pdf
from signatures.evidence.pdf.updates import Update, as_pdf, drop_unless, earlier_signatures, name, update_of
from signatures.evidence.seals import SealKey

SIGNATURE_BYTES, TIMESTAMP_BYTES = 2048, 16384  # room for them, besides the seal's certificates
_OFF_THE_PAGE = [-9999] * 4  # where PDF/UA asks no tag of a widget. PDF/A would not let it be hidden.
_PRINTED_AND_LOCKED = 132
_NO_CHANGES = fields.MDPPerm.NO_CHANGES.value

# Empty signature fields, each with what draws it. That must happen in the same update as its signing.
SealFields = Mapping[generic.IndirectObject, Callable[[Update, Any], None]]


class _Signer(signers.Signer):
    """pyHanko's own signer would load and check the private key again for every signature."""

    def __init__(self, seal: SealKey) -> None:
        issuers = SimpleCertificateStore.from_certs(map(_as_asn1, seal.issuers))
        super().__init__(signing_cert=_as_asn1(seal.certificate), cert_registry=issuers)
        self.seal = seal

    async def async_sign_raw(self, data: bytes, digest_algorithm: str, dry_run: bool = False) -> bytes:
        return self.seal.sign(data)


class _Sealer(signers.PdfSigner):
    field: Any  # the reference of the field in which it signs

    def init_signing_session(self, pdf_out: Any, existing_fields_only: bool = False) -> Any:
        """pyHanko would search the form for the field, and fail on any other that viewers pass over."""
        drop_unless(pdf_out.root, "/Extensions", generic.DictionaryObject)
        listed, field = pdf_out.root["/AcroForm"]["/Fields"], self.field.get_object()
        all_fields, listed[:] = list(listed), [self.field]
        inherits_its_type = "/FT" not in field
        field["/FT"] = name("Sig")
        session = super().init_signing_session(pdf_out, existing_fields_only=True)
        listed[:] = all_fields
        if inherits_its_type:
            del field["/FT"]
        return session

    def _retrieve_seed_value_spec(self, sig_field: Any) -> None:
        """What a form asks of a signer's own certificate does not bind the seal."""


def seal_pdf(
    update: Update,
    seal: SealKey,
    *,
    reason: str,
    timestamper: TimeStamper | None = None,
    into: SealFields | None = None,
) -> bytes:
    """Each of the fields gets a seal, and the last one's locks the file. With none, the seal is not drawn."""
    certificates = sum(len(each.public_bytes(Encoding.DER)) for each in (seal.certificate, *seal.issuers))
    room = certificates + SIGNATURE_BYTES + (TIMESTAMP_BYTES if timestamper else 0)
    sealed, into = b"", into or {}
    for each in _ending_in_a_lock(update, list(into)):
        update = update_of(open_pdf(sealed)) if sealed else update
        field = generic.IndirectObject(each.idnum, each.generation, update)
        if each in into:
            into[each](update, field.get_object())
        # Left to estimate the room, pyHanko would ask the authority for a trial timestamp.
        sealed = (
            _sealer(update, seal, field, reason, timestamper)
            .sign_pdf(update, bytes_reserved=2 * room)
            .getvalue()
        )
    return sealed


def _ending_in_a_lock(update: Update, into: Sequence[Any]) -> list[Any]:
    """A file's first signature locks it by certifying it. A later one needs a field that was made to lock."""
    if not earlier_signatures(update):
        return list(into or [_unseen_field(update)])
    ordered = sorted(into, key=lambda each: ("/Lock" in each.get_object(), update.has_added(each)))
    own_lock = entry(ordered[-1].get_object(), "/Lock", generic.DictionaryObject) if ordered else None
    if entry(own_lock, "/P", generic.NumberObject) == _NO_CHANGES:
        return ordered
    if not (ordered and update.has_added(ordered[-1])):
        ordered.append(_unseen_field(update))
    update.put(
        ordered[-1].get_object(), Lock={"Type": name("SigFieldLock"), "Action": name("All"), "P": _NO_CHANGES}
    )
    return ordered


def rehearse(update: Update, seal: SealKey) -> None:
    """The steps of `seal_pdf` that a file can make fail. Making the signature itself would take longer."""
    _sealer(update, seal, _unseen_field(update), "Rehearsal").init_signing_session(update)
    update.write(io.BytesIO())


def add_field(update: Update, page: generic.IndirectObject, **entries: Any) -> generic.IndirectObject:
    """A field that is its own widget. Its name is made unlike any other."""
    entries["T"] = f"{entries['T']} {uuid4().hex[:8]}"
    field = update.add_object(
        as_pdf(
            {"Type": name("Annot"), "Subtype": name("Widget"), "F": _PRINTED_AND_LOCKED, "P": page} | entries
        )
    )
    if drop_unless(update.root, "/AcroForm", generic.DictionaryObject) is None:
        update.put(update.root, AcroForm=update.add_object(generic.DictionaryObject()))
    update.extend(update.root["/AcroForm"], "Fields", field)
    update.register_annotation(page, field)
    if standards.claimed_by(update).needs_tags and not earlier_signatures(update):
        update.put(page.get_object(), Tabs=name("S"))
    return field


def _sealer(
    update: Update, seal: SealKey, field: Any, reason: str, timestamper: TimeStamper | None = None
) -> _Sealer:
    if certifies := not earlier_signatures(update):
        update.put(update.root, Perms={})  # Acrobat Reader's rights to fill and save end with the lock
    details = signers.PdfSignatureMetadata(
        field_name=field.get_object()["/T"],
        md_algorithm="sha256",
        subfilter=fields.SigSeedSubFilter.PADES,
        reason=reason,
        certify=certifies,
        docmdp_permissions=fields.MDPPerm.NO_CHANGES if certifies else None,  # type: ignore[arg-type]
    )
    sealer = _Sealer(details, _Signer(seal), timestamper=timestamper, stamp_style=NoOpStampStyle())
    sealer.field = field
    return sealer


def _unseen_field(update: Update) -> generic.IndirectObject:
    """PDF/A-1 wants an appearance even of this."""
    empty = as_pdf({"Type": name("XObject"), "Subtype": name("Form"), "BBox": [0] * 4})
    nothing = update.add_object(generic.StreamObject(empty, stream_data=b""))
    page = update.find_page_for_modification(0)[0]
    return add_field(
        update, page, FT=name("Sig"), T="Sayso seal", TU="Seal", Rect=_OFF_THE_PAGE, AP={"N": nothing}
    )


def _as_asn1(certificate: x509.Certificate) -> asn1.Certificate:
    return asn1.Certificate.load(certificate.public_bytes(Encoding.DER))
