"""Spanish words in the acoustic model's phones, which are English ones."""

import re
from functools import lru_cache

from speech.asr.letter_sounds import Phones
from speech.asr.pronunciation import pronunciations as english_pronunciations
from speech.spanish_sounds import STRESS, phonemes

_FOREIGN = re.compile(r"[^a-záéíóúüñ]|w|[tsp]h|ck|([bdfgkmpstz])\1|^[^aeiouáéíóúy]+$")
_NEAREST = {
    "a": "AH", "e": "EH", "i": "IY", "o": "OW", "u": "UW", "j": "Y", "w": "W",
    "p": "P", "t": "T", "k": "K", "b": "B", "d": "D", "ɡ": "G", "β": "V", "ð": "D", "ɣ": "G",
    "f": "F", "s": "S", "θ": "TH", "x": "HH", "ʃ": "SH", "ʧ": "CH", "ʝ": "Y",
    "m": "M", "n": "N", "ɲ": "N Y", "ŋ": "NG", "l": "L", "ɾ": "R", "r": "R",
}  # fmt: skip
_LETTER_NAMES = {
    "b": "be", "c": "ce", "d": "de", "f": "efe", "g": "ge", "h": "hache", "j": "jota", "k": "ka", "l": "ele",
    "m": "eme", "n": "ene", "ñ": "eñe", "p": "pe", "q": "cu", "r": "erre", "s": "ese", "t": "te", "v": "uve",
    "x": "equis", "z": "zeta",
}  # fmt: skip
_VOWEL = "(?:AH|EH|IY|OW|UW)"
_ACCENTS = (
    # In quick speech a word's first vowel merges with the last of the word before,
    ((r"^(EH|AH) ", ""),),
    # and b, d and g all but vanish between vowels.
    ((rf"(?<=[HYW]) [VDG](?= {_VOWEL})", ""),),
    # No s at a syllable's end, as in the Caribbean and Andalusia, and no final d.
    ((rf"(?<=.) S\b(?! {_VOWEL}| [YW])", ""), (r" D$", "")),
    # A hard y, as in Colombia and around the River Plate.
    ((rf"(^|(?<=[HYW] ))Y(?= {_VOWEL})", "JH"),),
)


def is_known(word: str) -> bool:
    """Whether it is spelt as Spanish words are, so that the rules give its sounds."""
    return not _FOREIGN.search(word.lower())


@lru_cache(maxsize=4096)
def pronunciations(word: str) -> tuple[Phones, ...]:
    word = _LETTER_NAMES.get(word.rstrip("."), word.rstrip("."))
    usual = tuple(" ".join(_NEAREST[sound] for sound in phonemes(word) if sound != STRESS).split())
    return (usual,) * bool(usual) + (() if is_known(word) else english_pronunciations(word))


def accented(word: str) -> list[Phones]:
    usual, variants = pronunciations(word), []
    for changes in _ACCENTS:
        text = " ".join(usual[0])
        for pattern, replacement in changes:
            text = re.sub(pattern, replacement, text)
        variants.append(tuple(text.split()))
    return [phones for phones in dict.fromkeys(variants) if phones not in usual]
