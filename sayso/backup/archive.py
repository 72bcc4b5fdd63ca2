"""The backup file: a tar, written and read in one pass, of which only the first member is not encrypted."""

import io
import json
import tarfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import IO

from django.core.management import CommandError

FORMAT = "sayso-backup-1"
HEADER, ROWS, FILES, END = "backup.json", "rows/", "files/", "end"


@dataclass(frozen=True)
class Header:
    id: str
    made_at: str
    migrations: list[list[str]]  # each an app and a name
    key_id: str
    locked_key: str | None  # the key under a passphrase, unless it was exported apart
    format: str = FORMAT

    def purpose_of(self, member: str) -> str:
        """What a member is encrypted for, so that it fits no other place or backup."""
        return member.removeprefix(FILES) if member.startswith(FILES) else f"backup {self.id} {member}"


class Writer:
    def __init__(self, archive: tarfile.TarFile, header: Header) -> None:
        self._archive, self.count = archive, 0
        self.add(HEADER, json.dumps(asdict(header), indent=1).encode())

    def add(self, name: str, data: bytes) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mode = len(data), 0o600
        self._archive.addfile(member, io.BytesIO(data))
        self._archive.members.clear()  # type: ignore[attr-defined] # it would remember millions
        self.count += 1


def read(file: IO[bytes]) -> tuple[Header, Iterator[tuple[str, bytes]]]:
    members = _members(file)
    try:
        header = Header(**json.loads(next(members)[1]))
    except (CommandError, StopIteration, ValueError, TypeError):
        raise CommandError("This is not a backup that `sayso backup` made.") from None
    if header.format != FORMAT:
        raise CommandError(f"The backup's format is {header.format}, and this version reads {FORMAT}.")
    return header, members


def _members(file: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    try:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if contents := archive.extractfile(member):
                    yield member.name, contents.read()
    except tarfile.TarError as error:
        raise CommandError(f"The backup is cut short or damaged: {error}.") from error
