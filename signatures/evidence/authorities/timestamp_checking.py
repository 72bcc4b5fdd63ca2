"""Checking a bundle's RFC 3161 token, offline."""

import asyncio
import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from asn1crypto import cms
from asn1crypto import x509 as asn1
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.sign.validation.generic_cms import validate_tst_signed_data
from pyhanko_certvalidator import ValidationContext

from signatures.evidence import manifest
from signatures.evidence.bundles.verifying import UnsoundBundleError

logging.getLogger("pyhanko").setLevel(logging.ERROR)  # it logs an untrusted authority with a traceback


@dataclass(frozen=True)
class Timestamp:
    at: datetime
    authority: str


def check(token: bytes, data: bytes, roots: Sequence[x509.Certificate]) -> Timestamp:
    """With no roots, anybody may have made the token. With any, its authority must be under one of them."""
    trust = [asn1.Certificate.load(root.public_bytes(Encoding.DER)) for root in roots]
    try:
        signed = cms.ContentInfo.load(token)["content"]
        at = signed["encap_content_info"]["content"].parsed["gen_time"].native
        context = ValidationContext(trust_roots=trust, moment=at, allow_fetching=False)
        status = asyncio.run(
            validate_tst_signed_data(signed, context, lambda name: hashlib.new(name, data).digest())
        )
    except (ValueError, TypeError, KeyError) as error:
        raise UnsoundBundleError(f"{manifest.TIMESTAMP} is not a timestamp.") from error
    if not (status["intact"] and status["valid"]):
        raise UnsoundBundleError(f"{manifest.TIMESTAMP} is not a valid timestamp of {manifest.SUMS}.")
    if roots and status["trust_problem_indic"]:
        raise UnsoundBundleError(f"{manifest.TIMESTAMP} is not from the trusted timestamp authority.")
    return Timestamp(at, status["signing_cert"].subject.human_friendly)
