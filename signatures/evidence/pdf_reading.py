"""pyHanko's reader, made to open PDFs as real programs save them."""

import io
import zlib
from typing import Any

from pyhanko.pdf_utils import filters, generic
from pyhanko.pdf_utils.decode_limits import DecodePurpose
from pyhanko.pdf_utils.reader import PdfFileReader

_FLUSH_MARK = b"\0\0\xff\xff"


def open_pdf(data: bytes) -> PdfFileReader:
    return _Reader(data)


def objects_of(reader: PdfFileReader) -> set[generic.Reference]:
    return set().union(*map(reader.xrefs.explicit_refs_in_revision, range(reader.total_revisions)))


class _Reader(PdfFileReader):
    def __init__(self, data: bytes) -> None:
        self._indexes: dict[int, dict[int, int]] = {}  # of each object stream: where its objects start
        # Some programs save their whole buffer, and pyHanko looks for the end only in the last kilobyte.
        unpadded = io.BytesIO(data.rstrip(b"\0 \t\r\n"))
        # Strict reading refuses hybrid cross-references, which office programs write.
        super().__init__(unpadded, strict=False)
        self.stream = io.BytesIO(data)

    def _get_object_from_stream(self, idnum: int, stmnum: int, idx: int) -> generic.PdfObject:
        """pyHanko would parse the stream's index again for each object, and one can hold every page."""
        packed: Any = generic.Reference(stmnum, 0, self).get_object()
        data, first = packed.read_data(DecodePurpose.OBJECT_STREAM), packed["/First"]
        if stmnum not in self._indexes:
            numbers = list(map(int, data[:first].split()[: 2 * packed["/N"]]))
            self._indexes[stmnum] = dict(zip(numbers[::2], numbers[1::2], strict=True))
        if (offset := self._indexes[stmnum].get(idnum)) is None:
            return generic.NullObject()
        (objects := io.BytesIO(data)).seek(first + offset)
        return generic.read_object(objects, generic.Reference(idnum, 0, self))


class _Flate(filters.FlateDecode):
    """Acrobat Reader can save a form's streams flushed but not closed. pyHanko takes them to be cut short."""

    __new__ = object.__new__  # or it would be given its parent's one instance

    def decode_bounded(self, data: bytes, decode_params: Any, max_output_size: int | None) -> bytes:
        if data.endswith(_FLUSH_MARK):
            one_too_many = 0 if max_output_size is None else max_output_size + 1
            data = zlib.compress(zlib.decompressobj().decompress(data, one_too_many), 0)
        return super().decode_bounded(data, decode_params, max_output_size)


filters.DECODERS["/FlateDecode"] = _Flate
