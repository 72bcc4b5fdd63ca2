"""The digits that a `key` step asks for, which are only ever stored as a salted, keyed hash."""

import hmac
import re
import secrets

from signatures.storage import vault

SHORTEST, LONGEST = 4, 20
_DIGITS = re.compile(rf"[0-9]{{{SHORTEST},{LONGEST}}}")
_HASH = re.compile(r"hmac:[0-9]{1,2}:[0-9a-f]{16}:[0-9a-f]{64}")


def hashed(secret: str) -> str:
    """A hash is left as it is. Raises ValueError, without quoting the secret, if it could not be keyed."""
    if is_hash(secret):
        return secret
    if not _DIGITS.fullmatch(digits := secret.replace(" ", "")):
        raise ValueError(f"A secret is from {SHORTEST} to {LONGEST} digits, with nothing else among them.")
    return _hash(digits, secrets.token_hex(8))


def is_hash(text: str) -> bool:
    return bool(_HASH.fullmatch(text))


def length_of(stored: str) -> int:
    return int(stored.split(":")[1])


def matches(digits: str, stored: str) -> bool:
    return hmac.compare_digest(_hash(digits, stored.split(":")[2]), stored)


def _hash(digits: str, salt: str) -> str:
    return f"hmac:{len(digits)}:{salt}:{vault.keyed_digest(f'secret {salt} {digits}')}"
