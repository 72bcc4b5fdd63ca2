"""The names and conventions that a bundle's writer and its checker share. No Django is needed."""

from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa

FORMAT = "sayso-evidence-1"

MANIFEST, SIGNATURE, SEAL = "manifest.json", "manifest.sig", "seal.pem"
SUMS, TIMESTAMP = "SHA256SUMS", "SHA256SUMS.tst"
ORIGINAL, SEALED, CHAIN = "original.pdf", "sealed.pdf", "audit.json"
UNLISTED = (MANIFEST, SIGNATURE)  # the manifest lists every other member


def fingerprint(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex()


def name_in(certificate: x509.Certificate) -> str:
    names = certificate.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
    return str(names[-1].value) if names else certificate.subject.rfc4514_string()


def signing_scheme(public_key: object) -> tuple[Any, ...]:
    """The last arguments of `sign` and `verify`, as `openssl dgst -sha256` would choose them."""
    if isinstance(public_key, rsa.RSAPublicKey):
        return padding.PKCS1v15(), hashes.SHA256()
    return (ec.ECDSA(hashes.SHA256()),)
