"""The little that the second hearing needs of a language, from `languages.toml`.

There is no dictionary. A word's sounds are roughly those of its letters, which is enough to time it and to
tell a word that Whisper misspelt from another word.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from anyascii import anyascii

from languages.vocabulary import Meanings, Vocabulary, word_set
from speech.asr.letter_sounds import Phones
from speech.neural.dictation import CURRENCY_SIGNS, Dictation

_TABLE = Path(__file__).with_name("languages.toml")

_SIGNS = CURRENCY_SIGNS + "%"
_FIGURES = rf"\d{{1,3}}(?:[., ]\d{{3}})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?|[{_SIGNS}]"
_LETTER = r"[^\W\d_]"
_LONGEST_NUMBER = 9  # digits, beyond which each is said alone
_USUAL_SPELLING = (("sch|sh", "S"), ("ch", "C"), ("ph", "f"), ("th", "t"), ("x", "ks"), (r"(.)\1", r"\1"))
_PHONES = {
    "a": "AA", "c": "K", "e": "EH", "h": "HH", "i": "IY", "j": "Y", "o": "OW", "q": "K", "u": "UW",
    "A": "AY", "C": "CH", "E": "AH", "J": "JH", "N": "NG", "O": "AO", "S": "SH", "W": "AW", "Z": "ZH",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class _Spelling:
    code: str
    rules: list[list[str]]
    signs: dict[str, str]

    def pronunciations(self, word: str) -> tuple[Phones, ...]:
        said = self.signs.get(word) or re.sub(r"\d+", lambda digits: f" {self._in_words(digits[0])} ", word)
        return (tuple(phone for each in said.split() for phone in self._phones(each)) or ("AH",),)

    def _in_words(self, digits: str) -> str:
        from num2words import num2words  # slow to import

        numbers = [digits] if len(digits) <= _LONGEST_NUMBER and digits[0] != "0" else list(digits)
        return " ".join(num2words(int(number), lang=self.code) for number in numbers).replace("-", " ")

    def _phones(self, word: str) -> Phones:
        for pattern, replacement in self.rules:
            word = re.sub(pattern, replacement, word)
        word = "".join(letter if letter.isascii() else anyascii(letter).lower() for letter in word)
        for pattern, replacement in _USUAL_SPELLING:
            word = re.sub(pattern, replacement, word)
        return tuple(_PHONES.get(letter, letter.upper()) for letter in word if letter.isalpha())


@cache
def vocabularies() -> dict[str, Vocabulary]:
    """By code."""
    return {code: _vocabulary(code, row) for code, row in tomllib.loads(_TABLE.read_text("utf-8")).items()}


def _vocabulary(code: str, row: dict[str, Any]) -> Vocabulary:
    spelling = _Spelling(code, row.get("spelling", []), dict(zip(_SIGNS, row["signs"], strict=True)))
    dictation = Dictation(
        code,
        tokens=rf"(?!.*_) ?[\w'�{_SIGNS}]*",  # a token may be part of a character
        word=f"{_FIGURES}|{_LETTER}" + ("" if row.get("unspaced") else f"+(?:'{_LETTER}+)*"),
        space="" if row.get("unspaced") else " ",
    )
    negations = word_set(row["negations"])
    return Vocabulary(
        code,
        dictation,
        dictation.split,
        lru_cache(maxsize=4096)(spelling.pronunciations),
        is_known=bool,
        small_words=word_set(row.get("small", "")),
        negations=negations,
        meanings=Meanings(negations | word_set(row.get("without", ""))),
    )
