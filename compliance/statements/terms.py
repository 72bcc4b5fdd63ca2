"""Which phrases must be heard exactly: those in brackets, and numbers, dates, codes and assent."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from compliance.engine.statement import Part
from compliance.engine.vocabulary import ASSENT
from compliance.statements import numbers
from compliance.statements.abbreviations import CONTRACTIONS
from compliance.statements.dates import MONTHS
from compliance.statements.layout import LIST_NUMBER
from compliance.statements.scanner import Phrase
from compliance.statements.ways import any_of

_COUNT = any_of([*map(numbers.name, [*range(20), *range(20, 100, 10)]), "hundred", *numbers.SCALES[1:]])
_NTH = any_of(numbers.name(number, "ordinal") for number in [*range(1, 20), 20, 30])
_MONTH = any_of(MONTHS)
_COUNTED = r"(?:(?:dollar|pound|euro|cent|mile|minute|hour|day|week|month|year)s? |pence |percent )"
_NUMBER = rf"{_COUNT} (?:(?:and |point |oh )?{_COUNT} )*"
_DAY = rf"(?:twenty |thirty )?{_NTH} "
_NEGATED = any_of(way for short, ways in CONTRACTIONS.items() if "n't" in short for way in (short, *ways))
_PRONOUN_ONE = "".join(rf"(?<!\b{word} )" for word in ("no", "any", "the", "this", "that", "which", "each"))

# Terms that are typed in words. They are sought in the spoken words, each followed by a space.
_IN_WORDS = re.compile(
    r"(?<!\S)(?:"
    rf"(?:(?:i|we) )?(?:(?:{_NEGATED}|do|not|hereby|also) ){{0,3}}{any_of(ASSENT)} "
    rf"|{_MONTH} (?:the )?{_DAY}(?:{_NUMBER})?|{_DAY}of {_MONTH} (?:{_NUMBER})?"
    rf"|(?:(?!one )|{_PRONOUN_ONE}|(?=one {_COUNT})){_NUMBER}"
    rf"(?:{_COUNTED}(?:and {_NUMBER}(?:cents?|pence) )?)?"
    r")"
)


def with_terms(text: str, phrases: list[Phrase], brackets: list[range]) -> tuple[Part, ...]:
    """The phrases' parts, with their terms numbered from 0. Terms that overlap become one."""
    starts, stops = [phrase.span.start for phrase in phrases], [phrase.span.stop for phrase in phrases]
    terms = [range(bisect_right(stops, span.start), bisect_left(starts, span.stop)) for span in brackets]
    terms += [range(index, index + 1) for index, phrase in enumerate(phrases) if phrase.is_term]
    terms += _terms_in_words(text, phrases)
    inside = {index for term in terms for index in term}
    continuing = {index for term in terms for index in term[1:]}
    parts: list[Part] = []
    number = -1
    for index, phrase in enumerate(phrases):
        number += index in inside and index not in continuing
        parts += [replace(part, term=number if index in inside else None) for part in phrase.parts]
    return tuple(parts)


def _terms_in_words(text: str, phrases: list[Phrase]) -> list[range]:
    spoken, starts, previous_end = "", [], 0
    for phrase in phrases:
        # No term runs over punctuation, but one does over the unsaid figure in "thirty (30) days".
        if re.sub(r"\([^()]+\)", "", text[previous_end : phrase.span.start]).strip(" -"):
            spoken += "; "
        starts.append(len(spoken))
        is_word = len(phrase.parts) == 1 and not phrase.is_term and text[phrase.span.start] != LIST_NUMBER
        spoken += " ".join(phrase.parts[0].ways[0]) + " " if is_word else "; "
        previous_end = phrase.span.stop
    return [
        range(bisect_right(starts, match.start()) - 1, bisect_left(starts, match.end()))
        for match in _IN_WORDS.finditer(spoken)
    ]
