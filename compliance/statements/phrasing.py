"""Cutting a text into phrases that are short enough to repeat after hearing them once."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from compliance.engine.statement import Statement, StatementError
from compliance.statements.parsing import read_text

FEWEST_WORDS, MOST_WORDS = 3, 10  # spoken. A term is never cut, however long it is.
MOST_TRIES = 30  # at one cut
_SENTENCE = re.compile(r"""[.?!]["'”’)\]]*\s+$""")
_CLAUSE = re.compile(r"""[,;:)\n]["'”’\]]*\s*$""")


def phrases(text: str, locale: str) -> list[str]:
    """The text, cut at white space. Each phrase, read alone, has the words and terms that it had in it."""
    return list(_phrases(text.strip(), locale))


def terms_cut(whole: Statement, pieces: Iterable[Statement]) -> list[str]:
    """The terms of the whole that no piece holds."""
    kept = Counter(term for piece in pieces for term in _terms(piece))
    return list(Counter(_terms(whole)) - kept)


@lru_cache(maxsize=256)
def _phrases(text: str, locale: str) -> tuple[str, ...]:
    whole = read_text(text, locale)
    if len(whole.words) > MOST_WORDS:
        gaps = sorted(re.finditer(r"[ \t\r\n]+", text), key=_awkwardness)
        for gap in gaps[:MOST_TRIES]:
            first, second = text[: gap.start()], text[gap.end() :]
            if _reads_the_same(whole, first, second, locale):
                return _phrases(first, locale) + _phrases(second, locale)
    return (text,)


def _awkwardness(gap: re.Match[str]) -> tuple[bool, float]:
    """Sentences first, so that one with no variable is cut alike for every signer. Then near the middle."""
    before, after = gap.string[: gap.end()][-20:], gap.string[gap.end() :]
    off_centre = abs(gap.start() / len(gap.string) - 0.5)
    # In any language, short words such as "of" and "the" belong with what follows them.
    leans_on, opens = not re.search(r"\S{4}\s+$", before), re.match(r"\S{1,4}\s", after) is not None
    pause = 0.4 if _CLAUSE.search(before) else 0.1 * opens - 0.25 * leans_on
    return not _SENTENCE.search(before), off_centre - pause


def _reads_the_same(whole: Statement, first: str, second: str, locale: str) -> bool:
    try:
        left, right = read_text(first, locale), read_text(second, locale)
    except StatementError:  # the cut is within brackets
        return False
    if min(len(left.words), len(right.words)) < FEWEST_WORDS or left.words + right.words != whole.words:
        return False
    after_abbreviation = first.endswith(".") and not whole.parts[len(left.parts) - 1].pause
    return not (after_abbreviation or terms_cut(whole, (left, right)))


def _terms(statement: Statement) -> list[str]:
    return [" ".join(statement.term(number).words) for number in range(statement.term_count)]
