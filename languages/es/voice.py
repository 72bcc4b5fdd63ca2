"""Kokoro's `ef_dora`, with the sounds of the Americas."""

import re
from collections.abc import Sequence

from speech import spanish_sounds
from speech.synthesis.voices import kokoro_voice

# Kokoro learnt falling diphthongs with these vowels, and b, d and g that soften between words too.
_AS_TRAINED = [
    (r"(?<=[aeo])j(?!ˈ?[aeiou])", "ɪ"),
    (r"(?<=[aeo])w(?!ˈ?[aeiou])", "ʊ"),
    (r"(?<=ˈ)e(?=n[tdsθ])", "ɛ"),
    (r"(?<=[aeiousɾ] )b", "β"),
    (r"(?<=[aeiousɾ] )d", "ð"),
    (r"(?<=[aeiousɾ] )ɡ", "ɣ"),
    (r" (?=[,;.?])", ""),
]


def phonemes(words: Sequence[str]) -> str:
    sounds = " ".join("".join(spanish_sounds.phonemes(word)) or word for word in words)
    for pattern, replacement in _AS_TRAINED:
        sounds = re.sub(pattern, replacement, sounds)
    return sounds


VOICE = kokoro_voice(
    "ef_dora",
    style_sha256="f66ec66bd295acb18372e37008533a9a3228483ccd294e7538d5d9294ac9a532",
    phonemes=phonemes,
)
