"""Deciding at upload whether a file is a PDF that can be signed."""

import io

from pyhanko.pdf_utils.crypt import AuthStatus
from pyhanko.pdf_utils.reader import PdfFileReader

from signatures.errors import InvalidError


def check(data: bytes) -> None:
    if b"%PDF-" not in data[:1024]:
        raise InvalidError("file", "The file is not a PDF." if data else "The file is empty.")
    try:
        reader = PdfFileReader(io.BytesIO(data), strict=False)
        locked = reader.encrypted and reader.decrypt("").status is AuthStatus.FAILED
        pages = 0 if locked else int(reader.root["/Pages"]["/Count"])
    except Exception as error:  # a damaged file can make the parser raise nearly anything
        raise InvalidError("file", "The PDF is damaged. Save or export it again.") from error
    if locked:
        raise InvalidError("file", "The PDF needs a password to open. Send a copy without one.")
    if pages < 1:
        raise InvalidError("file", "The PDF has no pages.")
