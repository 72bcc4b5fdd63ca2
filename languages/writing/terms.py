"""Which lexemes must be heard exactly: those in brackets, and numbers, dates, codes, assent and refusal."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from languages.parts import Part
from languages.writing.conventions import FIGURE, Writing
from languages.writing.layout import LIST_NUMBER
from languages.writing.ways import Lexeme

_PAUSES = {"?": r"\?", ".": r"!|\.\W*( |$)", ";": "[;:•]", ",": "[,()]| - "}  # the longest first


def with_terms(text: str, lexemes: list[Lexeme], brackets: list[range], writing: Writing) -> tuple[Part, ...]:
    """The lexemes' parts, with their terms numbered from 0. Terms that overlap become one."""
    starts, stops = [lexeme.span.start for lexeme in lexemes], [lexeme.span.stop for lexeme in lexemes]
    terms = [range(bisect_right(stops, span.start), bisect_left(starts, span.stop)) for span in brackets]
    terms += [range(index, index + 1) for index, lexeme in enumerate(lexemes) if lexeme.is_term]
    terms += _terms_in_words(text, lexemes, writing.terms_in_words)
    inside = {index for term in terms for index in term}
    continuing = {index for term in terms for index in term[1:]}
    ends_of_gaps = [*starts[1:], len(text)]
    parts: list[Part] = []
    number = -1
    for index, lexeme in enumerate(lexemes):
        number += index in inside and index not in continuing
        parts += [replace(part, term=number if index in inside else None) for part in lexeme.parts]
        parts[-1] = replace(parts[-1], pause=_pause(text, lexeme, until=ends_of_gaps[index]))
    return tuple(parts)


def _pause(text: str, lexeme: Lexeme, until: int) -> str:
    gap = text[lexeme.span.stop : until]
    if len(lexeme.span) == 1 and text[lexeme.span.start].isupper():
        gap = gap.removeprefix(".")  # of an initial
    return next((mark for mark, written in _PAUSES.items() if re.search(written, gap)), "")


def _numbers_a_list(text: str, lexeme: Lexeme) -> bool:
    return re.match(rf"{LIST_NUMBER}|[ivx]+\)", text[lexeme.span.start : lexeme.span.stop + 1]) is not None


def _terms_in_words(text: str, lexemes: list[Lexeme], pattern: str) -> list[range]:
    spoken, starts, previous_end = "", [], 0
    for lexeme in lexemes:
        if text[previous_end : lexeme.span.start].strip(" -"):  # no term runs over punctuation
            spoken += "; "
        starts.append(len(spoken))
        if lexeme.is_term:
            spoken += f"{FIGURE} "
        elif len(lexeme.parts) > 1 or _numbers_a_list(text, lexeme):
            spoken += "; "
        else:
            spoken += f"{lexeme.text} "
        previous_end = lexeme.span.stop
    return [
        range(bisect_right(starts, match.start()) - 1, bisect_left(starts, match.end()))
        for match in re.finditer(pattern, spoken)
    ]
