"""The key that seals evidence: the operator's own, or else one that Sayso generates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from signatures.evidence.manifest import fingerprint, signing_scheme
from signatures.models import Organisation, Seal
from signatures.storage import vault

LIFE = timedelta(days=30 * 365)
LONGEST_NAME = 64  # bytes, in a certificate

PrivateKey = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey


@dataclass(frozen=True)
class SealKey:
    sign: Callable[[bytes], bytes]
    certificate: x509.Certificate
    issuers: tuple[x509.Certificate, ...] = ()

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(Encoding.PEM)


def is_operators() -> bool:
    return bool(settings.SAYSO_SEAL_FILE or settings.SAYSO_SEAL_PKCS11)


def current(organisation: Organisation | None = None) -> SealKey:
    """Raises ImproperlyConfigured if the operator's own seal cannot be used."""
    if is_operators():
        seal = _operators()
        Seal.objects.get_or_create(
            fingerprint=fingerprint(seal.certificate), defaults={"certificate": seal.pem.decode()}
        )
        return seal
    row = Seal.objects.exclude(encrypted_key=b"").first() or generate()
    key = serialization.load_der_private_key(
        vault.decrypt(row.encrypted_key, purpose=f"seal {row.fingerprint}"), None
    )
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    certificate = _certificate_in(row)
    return _held(key, _in_name_of(organisation, key, certificate) if organisation else certificate)


@transaction.atomic
def generate() -> Seal:
    """Make a self-signed seal, and destroy the keys of those generated before. Their certificates stay."""
    key = ec.generate_private_key(ec.SECP256R1())
    certificate = _certify(key, _name(f"Sayso seal at {urlsplit(settings.SAYSO_PUBLIC_URL).hostname}"))
    plain = key.private_bytes(Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    Seal.objects.update(encrypted_key=b"")
    return _keep(certificate, encrypted_key=vault.encrypt(plain, purpose=f"seal {fingerprint(certificate)}"))


def certificates(organisation: Organisation | None = None) -> bytes:
    """The current one and then the others, as PEM. An organisation is shown no other's."""
    now = current(organisation).certificate
    others = Seal.objects.exclude(fingerprint=fingerprint(now))
    if organisation:
        others = others.filter(Q(organisation=None) | Q(organisation=organisation))
    return b"".join(
        b"%sIts SHA-256 fingerprint: %s\n" % (each.public_bytes(Encoding.PEM), fingerprint(each).encode())
        for each in (now, *map(_certificate_in, others))
    )


def address_of_certificates(organisation: Organisation) -> str:
    return f"{settings.SAYSO_PUBLIC_URL}/seals/{organisation.pk}.pem"


def self_signed(common_name: str) -> SealKey:
    key = ec.generate_private_key(ec.SECP256R1())
    return _held(key, _certify(key, _name(common_name)))


def _in_name_of(organisation: Organisation, key: PrivateKey, own: x509.Certificate) -> x509.Certificate:
    """It has the installation's key, so that a certificate handed out before a renaming still serves."""
    [installation] = own.subject
    unit = x509.NameAttribute(x509.NameOID.ORGANIZATIONAL_UNIT_NAME, str(installation.value))
    name = x509.Name([unit, *_name(organisation.name)])
    for certificate in map(_certificate_in, Seal.objects.filter(organisation=organisation)):
        if (certificate.subject, certificate.public_key()) == (name, key.public_key()):
            return certificate
    _keep(certificate := _certify(key, name), organisation=organisation)
    return certificate


def _name(common_name: str) -> x509.Name:
    fitted = common_name.encode()[:LONGEST_NAME].decode(errors="ignore")
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, fitted)])


def _certify(key: PrivateKey, name: x509.Name) -> x509.Certificate:
    now = timezone.now()
    signing_only = x509.KeyUsage(True, True, *[False] * 7)  # digital signature and non-repudiation
    return (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + LIFE)
        .add_extension(signing_only, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )


def _keep(certificate: x509.Certificate, **more: object) -> Seal:
    pem = certificate.public_bytes(Encoding.PEM).decode()
    return Seal.objects.create(fingerprint=fingerprint(certificate), certificate=pem, **more)


def _certificate_in(row: Seal) -> x509.Certificate:
    return x509.load_pem_x509_certificate(row.certificate.encode())


def _held(key: PrivateKey, certificate: x509.Certificate, *issuers: x509.Certificate) -> SealKey:
    return SealKey(lambda data: key.sign(data, *signing_scheme(key.public_key())), certificate, issuers)


def _operators() -> SealKey:
    if settings.SAYSO_SEAL_FILE and settings.SAYSO_SEAL_PKCS11:
        raise ImproperlyConfigured("Set SAYSO_SEAL_FILE or SAYSO_SEAL_PKCS11, but not both.")
    seal = _in_hardware() if settings.SAYSO_SEAL_PKCS11 else _in_file(Path(settings.SAYSO_SEAL_FILE))
    starts, ends = seal.certificate.not_valid_before_utc, seal.certificate.not_valid_after_utc
    if not starts <= timezone.now() <= ends:
        where = settings.SAYSO_SEAL_FILE or "hardware"
        raise ImproperlyConfigured(
            f"The seal in {where} is valid only from {starts:%Y-%m-%d} to {ends:%Y-%m-%d}."
        )
    return seal


def _in_hardware() -> SealKey:
    try:
        from signatures.evidence import hardware_seal
    except ModuleNotFoundError as error:
        raise ImproperlyConfigured("SAYSO_SEAL_PKCS11 needs Sayso's `pkcs11` extra.") from error

    certificate, others = hardware_seal.certificates()
    return SealKey(hardware_seal.sign, certificate, tuple(_issuers_of(certificate, others)))


def _issuers_of(certificate: x509.Certificate, others: list[x509.Certificate]) -> Iterator[x509.Certificate]:
    """A token may also hold certificates that have nothing to do with the seal."""
    if issuer := next((each for each in others if each.subject == certificate.issuer), None):
        yield issuer
        yield from _issuers_of(issuer, [each for each in others if each != issuer])


def _in_file(path: Path) -> SealKey:
    try:
        return _from_pkcs12(path.read_bytes(), settings.SAYSO_SEAL_PASSWORD)
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(
            f"The seal in {path} cannot be used ({error}). SAYSO_SEAL_FILE must name a PKCS#12 file "
            "with an RSA or ECDSA key and its certificate, and SAYSO_SEAL_PASSWORD must open it."
        ) from error


@cache  # checking an RSA key is slow
def _from_pkcs12(data: bytes, password: str) -> SealKey:
    key, certificate, issuers = pkcs12.load_key_and_certificates(data, password.encode() or None)
    if not (certificate and isinstance(key, PrivateKey)):
        raise ValueError("no such key and certificate are in it")
    return _held(key, certificate, *issuers)
