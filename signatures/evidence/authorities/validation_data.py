"""The issuers' proof that a seal had not been revoked, kept in the PDF for when they no longer answer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from asn1crypto import crl, ocsp, x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils.writer import BasePdfFileWriter
from pyhanko.sign.general import extract_certificate_info
from pyhanko.sign.validation.dss import DocumentSecurityStore
from pyhanko_certvalidator import CertificateValidator, ValidationContext

from signatures.evidence.authorities.timestamps import Authority
from signatures.evidence.seals import SealKey

CLOCKS_DIFFER_BY = timedelta(minutes=5)


@dataclass(frozen=True)
class ValidationData:
    certificates: Sequence[x509.Certificate]
    responses: Sequence[ocsp.OCSPResponse]
    lists: Sequence[crl.CertificateList]

    def embed(self, update: BasePdfFileWriter) -> None:
        """Before the seal, so that the seal covers it and the file needs no later change."""
        DocumentSecurityStore.supply_dss_in_writer(
            update, None, certs=self.certificates, ocsps=self.responses, crls=self.lists
        )


def fetch(seal: SealKey, authority: Authority | None) -> ValidationData | None:
    """None if the seal's issuer offers none. Raises an error if a certificate is revoked, or nobody says."""
    own, *issuers = (
        x509.Certificate.load(each.public_bytes(Encoding.DER)) for each in (seal.certificate, *seal.issuers)
    )
    if not (own.ocsp_urls or own.crl_distribution_points) or not _has_issuer(own, issuers):
        return None
    return asyncio.run(_fetch([own], issuers, authority))


async def _fetch(
    signers: list[x509.Certificate], issuers: list[x509.Certificate], authority: Authority | None
) -> ValidationData:
    if authority:  # only a timestamp tells which certificate it now uses
        stamped = extract_certificate_info((await authority.async_dummy_response("sha256"))["content"])
        signers, issuers = [*signers, stamped.signer_cert], [*issuers, *stamped.other_certs]
    known = [*signers, *issuers]
    context = ValidationContext(
        trust_roots=[each for each in known if not _has_issuer(each, known)],
        other_certs=known,
        allow_fetching=True,
        revocation_mode="hard-fail",
        time_tolerance=CLOCKS_DIFFER_BY,
    )
    paths = [
        await CertificateValidator(each, validation_context=context).async_validate_path() for each in signers
    ]
    return ValidationData([each for path in paths for each in path], context.ocsps, context.crls)


def _has_issuer(certificate: x509.Certificate, among: Sequence[x509.Certificate]) -> bool:
    return not certificate.self_issued and any(each.subject == certificate.issuer for each in among)
