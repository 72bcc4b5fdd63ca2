"""Checking a bundle against a trusted seal. It needs no Django, database or network.

Nothing in the bundle is parsed until the trusted seal has vouched for it, except the bundle's own seal.pem,
to say who else sealed it.
"""

import hashlib
import json
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding

from signatures.evidence import manifest
from signatures.evidence.bundles import zip_reading
from signatures.trail import chain

MAX_MANIFEST_BYTES = 8 << 20
MAX_SMALL_BYTES = 64 << 10
MAX_CHAIN_BYTES = 64 << 20


class UnsoundBundleError(Exception):
    """Each argument is a sentence that names one fault."""

    def __str__(self) -> str:
        return " ".join(self.args)


@dataclass(frozen=True)
class SoundBundle:
    manifest: dict[str, Any]
    seal: x509.Certificate
    sums: bytes
    timestamp: bytes | None  # an RFC 3161 token for `sums`, not yet checked


def verify(file: IO[bytes], trusted: Sequence[x509.Certificate]) -> SoundBundle:
    try:
        with zipfile.ZipFile(zip_reading.BoundedReader(file)) as archive:
            return _verify(_Members(archive), trusted)
    except zip_reading.DAMAGE as error:
        raise UnsoundBundleError(f"It cannot be read as a ZIP file: {error}.") from error


class _Members:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        # Other tools list folders too, may put everything inside one, and may write Windows' backslashes.
        listed = [(each.orig_filename.replace("\\", "/"), each) for each in archive.infolist()]
        found = [(path, each) for path, each in listed if each.file_size or not path.endswith("/")]
        tops = [path for path, _ in found if path.rpartition("/")[2] == manifest.MANIFEST]
        top = min(tops, key=len, default="").removesuffix(manifest.MANIFEST)
        names = [_within(top, path) for path, _ in found]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise UnsoundBundleError(*(f"{name} is in the bundle more than once." for name in repeated))
        self.by_name = {name: each for name, (_, each) in zip(names, found, strict=True)}

    def read(self, name: str, at_most: int) -> bytes:
        if name not in self.by_name:
            raise UnsoundBundleError(f"{name} is missing.")
        try:
            data = b"".join(zip_reading.pieces(self.archive, self.by_name[name], at_most=at_most))
        except zip_reading.DAMAGE as error:
            raise UnsoundBundleError(f"{name} is damaged or has been changed.") from error
        if len(data) > at_most:
            raise UnsoundBundleError(f"{name} is far larger than it should be.")
        return data

    def sha256(self, name: str, at_most: int) -> str | None:
        digest = hashlib.sha256()
        with suppress(*zip_reading.DAMAGE):
            for piece in zip_reading.pieces(self.archive, self.by_name[name], at_most=at_most):
                digest.update(piece)
            return digest.hexdigest()
        return None


def _within(top: str, name: str) -> str:
    return name.removeprefix(top) if name.startswith(top) else f"../{name}"


def _verify(members: _Members, trusted: Sequence[x509.Certificate]) -> SoundBundle:
    contents = members.read(manifest.MANIFEST, MAX_MANIFEST_BYTES)
    signers = _sealed_by(members, contents, trusted)
    described = _parse(contents)
    listed = described["members"]
    # Certificates in several names can have one key.
    seal = max(signers, key=lambda each: _sha256_of_pem(each) == listed[manifest.SEAL]["sha256"])
    faults = [
        f"{name} was added."
        for name in members.by_name
        if name not in listed and name not in manifest.UNLISTED
    ]
    for name, expected in listed.items():
        if name not in members.by_name:
            faults.append(f"{name} is missing.")
        elif members.sha256(name, expected["bytes"]) != expected["sha256"]:
            faults.append(f"{name} has been changed.")
    if faults:
        raise UnsoundBundleError(*faults)

    _check_chain(members.read(manifest.CHAIN, MAX_CHAIN_BYTES), described)
    original = listed[manifest.ORIGINAL]
    if _sha256_of_start(members, manifest.SEALED, original["bytes"]) != original["sha256"]:
        raise UnsoundBundleError(f"{manifest.SEALED} does not begin with {manifest.ORIGINAL}.")
    token = members.read(manifest.TIMESTAMP, MAX_SMALL_BYTES) if manifest.TIMESTAMP in listed else None
    return SoundBundle(described, seal, members.read(manifest.SUMS, MAX_MANIFEST_BYTES), token)


def _sealed_by(
    members: _Members, contents: bytes, trusted: Sequence[x509.Certificate]
) -> list[x509.Certificate]:
    signature = members.read(manifest.SIGNATURE, MAX_SMALL_BYTES)

    def has_signed(certificate: x509.Certificate) -> bool:
        with suppress(InvalidSignature, UnsupportedAlgorithm, AttributeError, TypeError, ValueError):
            key: Any = certificate.public_key()
            key.verify(signature, contents, *manifest.signing_scheme(key))
            return True
        return False

    if signers := list(filter(has_signed, trusted)):
        return signers
    with suppress(ValueError, x509.InvalidVersion):
        if has_signed(own := x509.load_pem_x509_certificate(members.read(manifest.SEAL, MAX_SMALL_BYTES))):
            raise UnsoundBundleError(
                f"The seal is not the trusted one: {manifest.MANIFEST} was signed by {manifest.SEAL}, "
                f"whose fingerprint is {manifest.fingerprint(own)}."
            )
    raise UnsoundBundleError(
        f"{manifest.MANIFEST} or {manifest.SIGNATURE} has been changed: the trusted seal did not sign it."
    )


def _sha256_of_pem(certificate: x509.Certificate) -> str:
    return hashlib.sha256(certificate.public_bytes(Encoding.PEM)).hexdigest()


def _parse(contents: bytes) -> dict[str, Any]:
    with suppress(ValueError, AttributeError):
        if (described := json.loads(contents)).get("format") == manifest.FORMAT:
            return described
    raise UnsoundBundleError(f"{manifest.MANIFEST} is not in the format {manifest.FORMAT}.")


def _check_chain(written: bytes, described: dict[str, Any]) -> None:
    links = [chain.Link(**link) for link in json.loads(written)]
    try:
        chain.verify(links, length=described["audit"]["events"])
    except chain.BrokenChainError as error:
        raise UnsoundBundleError(f"{manifest.CHAIN} is broken. {error}") from error
    if (links[-1].digest, links[0].chain) != (described["audit"]["last_digest"], described["document"]["id"]):
        raise UnsoundBundleError(f"{manifest.CHAIN} is not this document's audit trail.")
    if (links[0].payload or {}).get("sha256") != described["members"][manifest.ORIGINAL]["sha256"]:
        raise UnsoundBundleError(f"{manifest.ORIGINAL} is not the file that the audit trail says was sent.")


def _sha256_of_start(members: _Members, name: str, length: int) -> str:
    digest = hashlib.sha256()
    for piece in zip_reading.pieces(members.archive, members.by_name[name], at_most=length):
        digest.update(piece[:length])
        length -= len(piece)
    return digest.hexdigest()
