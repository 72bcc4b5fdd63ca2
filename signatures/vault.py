"""Encryption of what Sayso stores, with AES-256-GCM.

A ciphertext is its key's id (4 bytes), a nonce (12 bytes), and the sealed data. The first key encrypts; any decrypts.
"""

import hashlib
import hmac
import secrets
from functools import cache

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from signatures.models import StoredSecret
from signatures.private_files import keep_secret

_ID_BYTES, _NONCE_BYTES = 4, 12


def encrypt(plain: bytes, *, purpose: str) -> bytes:
    """`purpose` ties the ciphertext to its place, so that it cannot be passed off as another."""
    key_id, cipher = next(iter(_ciphers().items()))
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return key_id + nonce + cipher.encrypt(nonce, plain, purpose.encode())


def decrypt(encrypted: bytes | memoryview, *, purpose: str) -> bytes:
    view = memoryview(encrypted)
    key_id, nonce = bytes(view[:_ID_BYTES]), bytes(view[_ID_BYTES : _ID_BYTES + _NONCE_BYTES])
    if key_id not in _ciphers():
        raise ImproperlyConfigured(
            f"This data was encrypted with another key (id {key_id.hex()}). "
            f"Put that key in SAYSO_ENCRYPTION_KEYS or in {settings.SAYSO_KEY_FILE}."
        )
    return _ciphers()[key_id].decrypt(nonce, view[_ID_BYTES + _NONCE_BYTES :], purpose.encode())


def keyed_digest(text: str) -> str:
    """A hash to look a short secret up by, which someone who has only the database cannot reverse."""
    return hmac.new(_digest_key(), text.encode(), "sha256").hexdigest()


def check_keys() -> None:
    """Raise ImproperlyConfigured unless the keys open this database's data."""
    _digest_key()


@cache
def _digest_key() -> bytes:
    name = "digest-key"
    fresh = encrypt(secrets.token_bytes(32), purpose=name)
    stored, _ = StoredSecret.objects.get_or_create(name=name, defaults={"encrypted": fresh})
    return decrypt(stored.encrypted, purpose=name)


@cache
def _ciphers() -> dict[bytes, AESGCM]:
    try:
        keys = [bytes.fromhex(key) for key in settings.SAYSO_ENCRYPTION_KEYS or _keys_from_file()]
    except ValueError:
        keys = []
    if {len(key) for key in keys} != {32}:
        raise ImproperlyConfigured(
            "Each encryption key must be 64 hexadecimal digits (openssl rand -hex 32)."
        )
    return {hashlib.sha256(key).digest()[:_ID_BYTES]: AESGCM(key) for key in keys}


def _keys_from_file() -> list[str]:
    path = settings.SAYSO_KEY_FILE
    if not path.exists() and StoredSecret.objects.exists():
        raise ImproperlyConfigured(
            f"This database holds encrypted data, but its key is missing. Restore {path}, "
            "or set SAYSO_ENCRYPTION_KEYS to what that file held."
        )
    return keep_secret(path, secrets.token_hex(32)).split()
