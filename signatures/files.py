"""Documents and recordings, encrypted, in the private folder or the S3 bucket."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol
from uuid import uuid4

from cryptography.exceptions import InvalidTag
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from signatures import vault
from signatures.errors import RefusedError


class DamagedFileError(Exception):
    pass


class HasFile(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def sha256(self) -> str: ...


@dataclass(frozen=True)
class StoredFile:
    file: str
    sha256: str


@contextmanager
def storing(data: bytes, *, folder: str) -> Iterator[StoredFile]:
    """Store the data, and remove it again if the block, which writes the row that names it, is refused."""
    random = uuid4().hex
    name = f"{folder}/{random[:2]}/{random}"
    default_storage.save(name, ContentFile(vault.encrypt(data, purpose=name)))
    try:
        yield StoredFile(name, hashlib.sha256(data).hexdigest())
    except RefusedError:
        # Only a refusal is sure to have written no row: a commit that raised may still have gone through.
        default_storage.delete(name)
        raise


def read(stored: HasFile) -> bytes:
    """The file's bytes, which are sure to be the ones that were stored."""
    with default_storage.open(stored.file) as file:
        try:
            data = vault.decrypt(file.read(), purpose=stored.file)
        except InvalidTag:
            data = b""
    if hashlib.sha256(data).hexdigest() != stored.sha256:
        raise DamagedFileError(f"{stored.file} has changed since it was stored.")
    return data
