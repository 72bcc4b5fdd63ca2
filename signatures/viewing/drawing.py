"""The process that reads a stranger's PDF with PDFium, which is not safe in threads and can hang or crash.

It takes the PDF on its standard input, answers one question, and ends. It imports no Django, to start fast.
"""

import base64
import ctypes
import json
import re
import resource
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

PIXELS = 1400 * 1900  # 10-point text stays sharp when a phone enlarges it
LONGEST_SIDE, SURVEYED_SIDE = 8000, 1200
MEMORY_BYTES = 1 << 30
FULL_LINE = 0.75  # of the page's longest line: a shorter one ends its paragraph
_NEW_ITEM = re.compile(r"([•◦▪–-]|\(?(\d+(\.\d+)*|[a-z])[.)])\s")


def outline(pdf: pdfium.PdfDocument, first: int, most: int) -> bytes:
    pages = [_described(pdf, number) for number in range(first, min(first + most, len(pdf) + 1))]
    return json.dumps({"count": len(pdf), "pages": pages}).encode()


def picture(pdf: pdfium.PdfDocument, number: int) -> bytes:
    """A PNG, or nothing if there is no such page."""
    if not 1 <= number <= len(pdf):
        return b""
    page = pdf[number - 1]
    width, height = page.get_size()
    scale = min((PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))
    return _png(page.render(scale, rev_byteorder=True, force_bitmap_format=raw.FPDFBitmap_BGR))


def survey(pdf: pdfium.PdfDocument, wanted: list[dict[str, Any]]) -> bytes:
    """Where each text stands on its `page`, or on any. The pages on which they stand come too, in grey."""
    found = [_occurrences(pdf, each["text"], each["page"]) if each["text"] else [] for each in wanted]
    numbers = {each["page"] for each in wanted if each["page"]}
    numbers |= {
        rects[each["index"]][0] for each, rects in zip(wanted, found, strict=True) if rects[each["index"] :]
    }
    return json.dumps(
        {"found": found, "greys": {number: _grey(pdf[number - 1]) for number in numbers}}
    ).encode()


def _occurrences(pdf: pdfium.PdfDocument, text: str, only: int | None) -> list[tuple[int, list[float]]]:
    """Of the text as whole words: each one's page, and its corners in the PDF's coordinates."""
    found = []
    for number in [only] if only else range(1, len(pdf) + 1):
        words = pdf[number - 1].get_textpage()
        search = words.search(text, match_case=True)
        while hit := search.get_next():
            start, end = hit[0], sum(hit) - 1
            edges = [chr(raw.FPDFText_GetUnicode(words, at)) for at in (start - 1, start, end, end + 1)]
            if not ("".join(edges[:2]).isalnum() or "".join(edges[2:]).isalnum()):
                boxes = [words.get_charbox(at) for at in range(start, end + 1)]
                x0, y0, x1, y1 = zip(*[each for each in boxes if each[0] < each[2]] or boxes, strict=True)
                found.append((number, [min(x0), min(y0), max(x1), max(y1)]))
    return found


def _grey(page: pdfium.PdfPage) -> dict[str, Any]:
    """One pixel to a point, unless the page is far larger than paper."""
    scale = min(1, SURVEYED_SIDE / max(page.get_size()))
    bitmap = page.render(scale, grayscale=True, force_bitmap_format=raw.FPDFBitmap_Gray)
    pixels = base64.b64encode(bytes(bitmap.buffer)).decode()
    return {"scale": scale, "width": bitmap.width, "height": bitmap.height, "pixels": pixels}


def _png(bitmap: pdfium.PdfBitmap) -> bytes:
    """Loading an imaging library would take longer than drawing the page."""
    pixels, row_bytes = bytes(bitmap.buffer), 3 * bitmap.width
    rows = b"".join(b"\0" + pixels[at : at + row_bytes] for at in range(0, len(pixels), bitmap.stride))
    header = struct.pack(">IIBBBBB", bitmap.width, bitmap.height, 8, 2, 0, 0, 0)  # 8-bit RGB
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 3), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def _described(pdf: pdfium.PdfDocument, number: int) -> dict[str, Any]:
    page = pdf[number - 1]
    width, height = page.get_size()
    return {
        "number": number,
        "width": width,
        "height": height,
        "paragraphs": _paragraphs(page.get_textpage().get_text_bounded()),
        "entries": list(_entries(pdf, page)),
    }


def _paragraphs(text: str) -> list[str]:
    """Lines are joined again, so that they can wrap to a narrow screen."""
    lines = [line.strip() for line in text.replace("\x02", "-").splitlines() if line.strip()]
    full = FULL_LINE * max([60, *map(len, lines)])
    paragraphs: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if len(before) >= full and not _NEW_ITEM.match(line):
            paragraphs[-1] += f" {line}"
        else:
            paragraphs.append(line)
    return paragraphs


def _entries(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[tuple[str, str | bool]]:
    """What was typed into a form or onto the page, which is drawn but is no part of the page's text."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetFlags(note) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
            continue
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
            yield "", _text(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        elif raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_WIDGET and (form := pdf.formenv):
            label = _text(raw.FPDFAnnot_GetFormFieldAlternateName, form, note)
            label = label or _text(raw.FPDFAnnot_GetFormFieldName, form, note)
            kind, ticked = raw.FPDFAnnot_GetFormFieldType(form, note), raw.FPDFAnnot_IsChecked(form, note)
            value = _text(raw.FPDFAnnot_GetFormFieldValue, form, note)
            if kind == raw.FPDF_FORMFIELD_CHECKBOX:
                yield label, bool(ticked)
            elif value and (ticked or kind != raw.FPDF_FORMFIELD_RADIOBUTTON):
                yield label, value


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def main(question: str, *arguments: str) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    pdf = pdfium.PdfDocument(sys.stdin.buffer.read())
    pdf.init_forms()
    if pdf.formenv:
        raw.FPDF_RemoveFormFieldHighlight(pdf.formenv)  # a tint would invite typing
    answers: dict[str, Callable[..., bytes]] = {"outline": outline, "picture": picture, "survey": survey}
    sys.stdout.buffer.write(answers[question](pdf, *map(json.loads, arguments)))


if __name__ == "__main__":
    main(*sys.argv[1:])
