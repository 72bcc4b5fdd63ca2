"""Documents, recordings and evidence, encrypted, in the private folder or the S3 bucket."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from typing import Protocol, cast
from uuid import uuid4

from cryptography.exceptions import InvalidTag
from django.core.files.storage import default_storage

from signatures.background import jobs
from signatures.errors import ConflictError, RefusedError
from signatures.models import DiscardedFile
from signatures.storage import packing, vault
from signatures.storage.packing import HasFile as HasFile
from signatures.storage.packing import Repeat
from signatures.storage.packing import StoredFile as StoredFile
from speech import audio

DESTROY_FILES = "destroy_files"
SHARDS = [f"{number:02x}" for number in range(256)]  # a name is folder/shard/random
_PACKED = "_packed"  # ends the name, so that nothing in a sender's file can pass for a packed one

Storing = AbstractContextManager[StoredFile]


class DamagedFileError(Exception):
    pass


class Store(Protocol):
    """What FolderStorage and BucketStorage both do. They hold only ciphertext."""

    def put(self, name: str, data: bytes) -> None: ...
    def get(self, name: str, *, first: int | None = None) -> bytes: ...
    def destroy(self, name: str) -> None: ...
    def destroy_old_versions(self, name: str) -> None: ...
    def folders(self) -> list[str]: ...
    def written_under(self, folder: str) -> Iterator[tuple[str, datetime]]: ...


store = cast(Store, default_storage)


def storing(data: bytes, *, folder: str, repeats: Sequence[Repeat] = ()) -> Storing:
    """Store the data, and remove it again if the block, which writes the row that names it, is refused."""
    sha256 = hashlib.sha256(data).hexdigest()
    if repeats:
        return _storing(packing.pack(data, repeats), sha256, folder, _PACKED)
    return _storing(data, sha256, folder)


def storing_sound(sound: audio.Samples, *, folder: str, holding: Iterable[HasFile] = ()) -> Storing:
    """As `storing`, for what is read back as a WAV file.

    What it repeats of the recordings in `holding` is not stored again, so they must be kept as long.
    """
    digest = hashlib.sha256(audio.wav_header(sound.shape))  # hours of sound are too large to copy
    digest.update(sound.ravel().data)
    return _storing(packing.pack_sound(sound, list(_readable(holding))), digest.hexdigest(), folder, _PACKED)


def _readable(stored: Iterable[HasFile]) -> Iterator[tuple[HasFile, bytes]]:
    """The loss of one file must not stop another from being stored."""
    for each in stored:
        with suppress(DamagedFileError, FileNotFoundError):
            yield each, read(each)


@contextmanager
def _storing(content: bytes, sha256: str, folder: str, ending: str = "") -> Iterator[StoredFile]:
    random = uuid4().hex
    name = f"{folder}/{random[:2]}/{random}{ending}"
    store.put(name, vault.encrypt(content, purpose=name))
    try:
        yield StoredFile(name, sha256)
    except (RefusedError, jobs.NotYetError, jobs.LeaseLostError):
        # Only these are sure to have written no row: a commit that raised may still have gone through.
        store.destroy(name)
        raise


def read(stored: HasFile) -> bytes:
    """The file's bytes, which are sure to be the ones that were stored."""
    if not stored.file:
        raise ConflictError("The file has been deleted, at the end of its retention period or on request.")
    try:
        data = vault.decrypt(store.get(stored.file), purpose=stored.file)
    except (InvalidTag, ValueError):
        data = None
    if data is not None and stored.file.endswith(_PACKED):
        data = packing.unpack(data, read)
    if data is None or hashlib.sha256(data).hexdigest() != stored.sha256:
        raise DamagedFileError(f"{stored.file} has changed since it was stored.")
    return data


def discard(names: Iterable[str]) -> None:
    """Have files destroyed, with their old versions, once this transaction commits and no row names them."""
    if discarded := DiscardedFile.objects.bulk_create(DiscardedFile(name=name) for name in names if name):
        jobs.enqueue(DESTROY_FILES, discarded[0].pk)
