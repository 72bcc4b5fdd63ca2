"""A seal whose key never leaves its hardware, reached through PKCS#11."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from cryptography import x509
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from pkcs11 import PKCS11Error
from pyhanko.config.pkcs11 import TokenCriteria
from pyhanko.sign.general import SigningError
from pyhanko.sign.pkcs11 import PKCS11Signer, open_pkcs11_session

Result = TypeVar("Result")

# A token takes one login at a time, and pyHanko's signer needs an event loop that is not yet running.
_in_turn = ThreadPoolExecutor(1, "pkcs11")


def certificates() -> tuple[x509.Certificate, list[x509.Certificate]]:
    """The key's certificate, and every other one on the token."""

    def read(signer: PKCS11Signer) -> list[bytes]:
        return [each.dump() for each in (signer.signing_cert, *signer.cert_registry)]

    own, *others = dict.fromkeys(map(x509.load_der_x509_certificate, _with_signer(read)))
    return own, others


def sign(data: bytes) -> bytes:
    return _with_signer(lambda signer: asyncio.run(signer.async_sign_raw(data, "sha256")))


def _with_signer(work: Callable[[PKCS11Signer], Result]) -> Result:
    """Each use has a session of its own, so that one which the token has dropped is never used again."""

    def in_session() -> Result:
        token = TokenCriteria(label=settings.SAYSO_SEAL_PKCS11_TOKEN)
        with open_pkcs11_session(
            settings.SAYSO_SEAL_PKCS11, None, token, settings.SAYSO_SEAL_PASSWORD
        ) as session:
            signer = PKCS11Signer(session, key_label=settings.SAYSO_SEAL_PKCS11_KEY, other_certs_to_pull=None)
            # Many tokens have ECDSA only without its hashing.
            signer.use_raw_mechanism = signer.signing_cert.public_key.algorithm == "ec"
            return work(signer)

    try:
        return _in_turn.submit(in_session).result()
    except (PKCS11Error, SigningError) as error:
        raise ImproperlyConfigured(
            f"The seal in hardware cannot be used ({str(error) or type(error).__name__}). "
            "SAYSO_SEAL_PKCS11 must name the token's library, SAYSO_SEAL_PKCS11_TOKEN its label, "
            "SAYSO_SEAL_PKCS11_KEY the label of a key and its certificate, and SAYSO_SEAL_PASSWORD its PIN."
        ) from error
