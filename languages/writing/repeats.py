"""A value that is written twice, as in "thirty (30) days" or "10 (ten) days", is said once."""

import math
import re
from bisect import bisect_left

from languages.language import Language
from languages.writing.conventions import Writing
from languages.writing.ways import Lexeme, Ways, any_of, either, joined, term

_LONGEST = 24  # words in a value
_MOST_WAYS = 100


def without_repeats(text: str, lexemes: list[Lexeme], language: Language) -> list[Lexeme]:
    """The lexemes, with each value and its repeat in parentheses joined into one term."""
    lexemes, writing, numbers = list(lexemes), language.writing, language.vocabulary.numbers
    for aside in re.finditer(r"\([^()]+\)", text):
        first, stop = (bisect_left(lexemes, at, key=lambda lexeme: lexeme.span.start) for at in aside.span())
        for start in (
            _starts_of_a_value(text, lexemes, first, numbers) if 0 < stop - first <= _LONGEST else ()
        ):
            # "the 15th (the fifteenth)"
            has_article = stop - first > 1 and lexemes[first].text in writing.articles
            if pieces := _said_once(lexemes[start:first], lexemes[first + has_article : stop], writing):
                end = aside.end()
                # The unit may be written twice as well: "five (5%) percent".
                if stop < len(lexemes) and _repeats_unit(lexemes[stop], end, pieces, writing):
                    end, stop = lexemes[stop].span.stop, stop + 1
                lexemes[start:stop] = [Lexeme(term(pieces), range(lexemes[start].span.start, end))]
                break
    return lexemes


def _starts_of_a_value(text: str, lexemes: list[Lexeme], stop: int, numbers: frozenset[str]) -> list[int]:
    """Where the value before a parenthesis may begin: not at the "five" of "twenty-five (5)"."""
    starts = []
    for start in reversed(range(max(stop - _LONGEST, 0), stop)):
        gap = text[lexemes[start - 1].span.stop : lexemes[start].span.start] if start else "."
        if gap.strip(" -") or lexemes[start - 1].text not in numbers:
            starts.append(start)
        if gap.strip(" -,"):
            break
    return starts[::-1]


def _said_once(before: list[Lexeme], within: list[Lexeme], writing: Writing) -> list[Ways]:
    """The ways of saying both, if one is a figure and the other says the same. Either may lack the unit."""
    for figure, words in ((within, before), (before, within)):
        if len(figure) > 1 or not figure[0].is_term:
            continue
        in_figures, in_words = figure[0].pieces, [piece for lexeme in words for piece in lexeme.pieces]
        pattern, typed = " ".join(map(any_of, in_figures)), " ".join(lexeme.text for lexeme in words)
        unit = re.search(f" ({writing.unit_in_words})$", figure[0].text)
        if same := re.fullmatch(
            f"{pattern}(?: (?P<unit>{writing.unit_in_words}))?(?: {writing.exactly})?", typed
        ):
            in_figures += [(same["unit"],)] if same["unit"] else []
        elif unit and re.fullmatch(pattern, typed + unit[0]):
            in_words.append((unit[1],))
        elif figure is within and typed == writing.as_ordinal.get(figure[0].text):  # "fifteenth (15)"
            return in_words
        else:
            continue
        if sum(math.prod(map(len, pieces)) for pieces in (in_words, in_figures)) > _MOST_WAYS:
            return in_figures
        return [either(joined(*in_words), joined(*in_figures))]
    return []


def _repeats_unit(following: Lexeme, end: int, pieces: list[Ways], writing: Writing) -> bool:
    is_unit = following.span.start == end + 1 and re.fullmatch(writing.unit_in_words, following.text)
    return bool(is_unit) and pieces[-1][0].split()[-1].rstrip("s") == following.text.rstrip("s")
