"""Reading a translated script, whose lines are the captions of a pack's prompts."""

import codecs
import csv
import re
import unicodedata
from pathlib import PurePosixPath

from telephony.prompts import SCRIPT, TRANSLATED, Prompt

NAMES = ("script.tsv", "script.txt")
MAX_BYTES = 200_000
MAX_CHARACTERS = 1000  # in a caption

_LINE = re.compile(r'"?([^\s"]+)"?[\t ]*(.*)')  # an editor may have made the tab into spaces


def read_captions(data: bytes, problems: list[str]) -> dict[Prompt, str]:
    """The lines that have been translated. The translation may replace the English, or follow it."""
    if len(data) > MAX_BYTES:
        problems.append(f"The script is larger than {MAX_BYTES // 1000} kB.")
        return {}
    try:  # a spreadsheet saves "Unicode text" as UTF-16
        text = data.decode(
            "utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
        )
    except UnicodeError:
        problems.append("The script cannot be read. Save it as UTF-8 text.")
        return {}
    by_name, captions = {prompt.name.lower(): prompt for prompt in TRANSLATED}, {}
    for number, line in enumerate(text.splitlines(), 1):
        if not (parts := _LINE.fullmatch(line.strip())):
            continue
        if (prompt := by_name.pop(PurePosixPath(parts[1]).stem.lower(), None)) is None:
            problems.append(f"Line {number} of the script must start with a prompt's file that no other has.")
        elif len(parts[2]) > 2 * MAX_CHARACTERS or len(caption := _last_cell(parts[2])) > MAX_CHARACTERS:
            problems.append(f"Line {number} of the script is longer than {MAX_CHARACTERS:,} characters.")
        elif caption not in ("", SCRIPT[prompt]):
            captions[prompt] = caption
    return captions


def _last_cell(cells: str) -> str:
    try:
        last = next(csv.reader([cells or " "], delimiter="\t", strict=True))[-1]
    except csv.Error:  # its quotation marks are the translator's, and not a spreadsheet's
        last = cells.split("\t")[-1]
    return "".join(each for each in " ".join(last.split()) if unicodedata.category(each) != "Cc")
