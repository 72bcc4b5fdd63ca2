"""Pronunciations that the American dictionary lacks, but that much of the world uses."""

import re

from speech.asr.letter_sounds import Phones
from speech.asr.pronunciation import pronunciations

_VOWEL = r"[AEIOU]\w"
_ACCENTS = (
    # No r unless a vowel follows, as in England, Australia, and much of Africa and Asia.
    ((rf" R\b(?! {_VOWEL})", ""), (rf"\bER\b(?! {_VOWEL})", "AH")),
    # No "th", and a final l like a vowel.
    ((r"\bTH\b", "S"), (r"\bDH\b", "D"), (r"( AH)? L$", " OW")),
)


def accented(word: str) -> list[Phones]:
    usual = pronunciations(word)
    # Many speakers lose the t of "not", which must not turn the statement's own word into a refusal.
    variants = list(pronunciations("no")) if word == "not" else []
    for phones in usual[:2]:
        for changes in _ACCENTS:
            text = " ".join(phones)
            for pattern, replacement in changes:
                text = re.sub(pattern, replacement, text)
            variants.append(tuple(text.split()))
    return [phones for phones in dict.fromkeys(variants) if phones not in usual]
