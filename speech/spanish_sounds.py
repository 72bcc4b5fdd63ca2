"""Spanish spelling gives a word's sounds by rule. Both the voice and the word check take them from here."""

import re
import unicodedata
from functools import lru_cache

STRESS = "ˈ"

_ACCENTED = str.maketrans("áéíóú", "aeiou")
_FRONT, _VOWEL = "[eiéí]", "[aeiouáéíóú]"
# Place names that keep an old x, and the usual ways to say loans.
_RESPELLINGS = [
    (r"^(m[eé]|te|oa)x(?=ic|as$|an|a[cq])", r"\1j"),
    (r"^xim", "jim"),
    (r"^xav", "jav"),
    (r"^x|^ps", "s"),
    (r"ph", "f"),
    (r"th", "t"),
    (r"ck", "k"),
    (r"([bdfgkmpstvz])\1", r"\1"),
]
# In order. The stress is found afterwards, so the accents stay for now.
_LETTERS = [
    (r"ch", "ʧ"),
    (r"sh", "ʃ"),
    (r"x", "ks"),
    (rf"j|g(?={_FRONT})", "x"),
    (rf"gu(?={_FRONT})", "g"),
    (rf"qu(?={_FRONT})|q", "k"),
    (rf"z|c(?={_FRONT})", "θ"),
    (r"c", "k"),
    (rf"ll(?={_VOWEL})|y(?={_VOWEL})|^hi(?=[ae])", "ʝ"),
    (r"ll", "l"),
    (r"(?<=[aeouáéó])y", "j"),
    (r"y", "i"),
    (r"(?<![rnls])(?<=.)r(?!r)", "ɾ"),
    (r"rr", "r"),
    (r"ñ", "ɲ"),
    (r"v", "b"),
    (r"h", ""),
    (r"ü", "u"),
    (r"i(?=[aeouáéóú])|(?<=[aeoáéó])i", "j"),
    (r"u(?=[aeioáéíó])|(?<=[aeoáéó])u", "w"),
    (r"n(?=[bpm])", "m"),
    (r"n(?=[kgx])", "ŋ"),
    (r"(?<=[^mn])b", "β"),
    (r"(?<=[^mnl])d", "ð"),
    (r"(?<=[^ŋ])g", "ɣ"),
    (r"g", "ɡ"),
]
_UNSTRESSED = re.compile("a|al|con|del?|el|en|l[aeo]s?|me|mis?|ni|nos|o|por|que|se|sin?|sus?|te|tus?|[eu]|y")


@lru_cache(maxsize=4096)
def phonemes(word: str, seseo: bool = True) -> tuple[str, ...]:
    """In IPA, with `STRESS` before the stressed vowel. With `seseo`, as in the Americas, a z is an s."""
    spelling = sounds = _spanish_letters(word)
    for pattern, replacement in _RESPELLINGS + _LETTERS:
        sounds = re.sub(pattern, replacement, sounds)
    if seseo:
        sounds = re.sub("s?θ", "s", sounds)
    if (stressed := _stressed_vowel(spelling, sounds)) is not None:
        sounds = sounds[:stressed] + STRESS + sounds[stressed:]
    return tuple(sounds.translate(_ACCENTED))


def _spanish_letters(word: str) -> str:
    """Foreign marks are dropped, and so is whatever is no letter."""
    composed = unicodedata.normalize("NFC", word.lower()).replace("ç", "s")
    letters = (each if each in "áéíóúüñ" else unicodedata.normalize("NFD", each)[0] for each in composed)
    return re.sub("[^a-záéíóúüñ]", "", "".join(letters))


def _stressed_vowel(spelling: str, sounds: str) -> int | None:
    vowels = [vowel.start() for vowel in re.finditer(_VOWEL, sounds)]
    if accent := re.search("[áéíóú]", sounds):
        return accent.start()
    if not vowels or _UNSTRESSED.fullmatch(spelling):
        return None
    return vowels[-2] if len(vowels) > 1 and spelling[-1] in "aeiouns" else vowels[-1]
