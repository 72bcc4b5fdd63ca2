"""Keeping a backup's key inside it, under a passphrase."""

import getpass
import os
import secrets
import sys
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from django.core.management import CommandError

VARIABLE = "SAYSO_BACKUP_PASSPHRASE"
MIN_LENGTH = 16
_SALT_BYTES = 16
_ONLY_NONCE = bytes(12)  # each salt gives a new key


def ask(*, twice: bool) -> str | None:
    """From the environment, or else from the terminal if there is one."""
    if os.environ.get(VARIABLE) or not sys.stdin.isatty():
        return os.environ.get(VARIABLE) or None
    passphrase = getpass.getpass("The backup's passphrase: ")
    if twice and getpass.getpass("Once more: ") != passphrase:
        raise CommandError("The two passphrases differ.")
    return passphrase


def lock(key: bytes, passphrase: str) -> str:
    if len(passphrase) < MIN_LENGTH:
        raise CommandError(f"The passphrase needs at least {MIN_LENGTH} characters.")
    salt = secrets.token_bytes(_SALT_BYTES)
    return (salt + _cipher(passphrase, salt).encrypt(_ONLY_NONCE, key, None)).hex()


def unlock(locked: str, passphrase: str) -> bytes:
    data = bytes.fromhex(locked)
    try:
        return _cipher(passphrase, data[:_SALT_BYTES]).decrypt(_ONLY_NONCE, data[_SALT_BYTES:], None)
    except InvalidTag:
        raise CommandError("The passphrase is wrong.") from None


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    typed = unicodedata.normalize("NFKC", passphrase).encode()
    return AESGCM(Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(typed))
