"""Reading a ZIP from a stranger, in bounded memory and no more time than its expected contents need."""

import bz2
import copy
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

PIECE = 1 << 20
MAX_DIRECTORY_BYTES = 4 << 20  # some 40,000 members
MAX_LZMA_MEMORY = 80 << 20
# What zipfile and the decompressors raise at damage.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)


class BoundedReader:
    """A file for zipfile, which would read a directory of any size at one go, and keep ten times as much."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.seek, self.tell, self.seekable = file, file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise zipfile.BadZipFile("it lists far too many members")
        return self._file.read(MAX_DIRECTORY_BYTES if size < 0 else size)


def pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo, *, at_most: int) -> Iterator[bytes]:
    """The member's bytes. They stop soon after `at_most`, whatever size the archive declares."""
    for piece in _unpacked(archive, member):
        yield piece
        if (at_most := at_most - len(piece)) < 0:
            return


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    member = copy.copy(member)
    if (method := member.compress_type) not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        # Or else zipfile would hide bytes past the declared size, which other tools unpack.
        member.file_size += 1
        with archive.open(member) as file:
            yield from iter(lambda: file.read(PIECE), b"")
        return

    # zipfile puts no limit on what these two methods yield at once, so take their packed bytes instead.
    member.compress_type, member.file_size = zipfile.ZIP_STORED, member.compress_size
    del member.CRC
    with archive.open(member) as packed:
        unpacker: bz2.BZ2Decompressor | lzma.LZMADecompressor = bz2.BZ2Decompressor()
        if method == zipfile.ZIP_LZMA:
            unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE, MAX_LZMA_MEMORY)
            unpacker.decompress(packed.read(9)[4:] + b"\xff" * 8)  # its properties, and "size unknown"
        while not unpacker.eof:
            more = packed.read(PIECE) if unpacker.needs_input else b""
            if unpacker.needs_input and not more:
                return
            yield unpacker.decompress(more, PIECE)
