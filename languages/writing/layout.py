"""Undo the layout of text pasted from a word processor or a PDF: broken words, bullets and list numbers."""

import re

from languages.writing.conventions import Writing

LIST_NUMBER = "\t"  # stands before one, and nowhere else in plain text

_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-\n([^\W\d_]++)")
_BULLET = re.compile(r"^[•*o] ", re.MULTILINE)
_DASH = re.compile(r"^- ", re.MULTILINE)
_NUMBER = re.compile(r"^\(?(\d\d?)[.)] ", re.MULTILINE)


def in_one_line(lines: list[str], writing: Writing) -> str:
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    text = _BROKEN_WORD.sub(
        lambda cut: cut[1] + cut[2] if writing.is_one_word(*cut.groups()) else cut[0], text
    )
    text = re.sub(r"(?<=\w-)\n(?!\(?\d\d?[.)] |[•*o-] )", "", text)  # a code or range, broken at its hyphen
    text = _BULLET.sub("; ", text)
    # A sentence can wrap just before a dash or a figure, so one alone makes no list.
    if len(_DASH.findall(text)) > 1:
        text = _DASH.sub("; ", text)
    numbers = [*map(int, _NUMBER.findall(text))]
    if len(numbers) > 1 and numbers == [*range(1, len(numbers) + 1)]:
        text = _NUMBER.sub(rf"{LIST_NUMBER}\1; ", text)
    return text.replace("\n", " ")
