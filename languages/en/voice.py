"""Piper's `ljspeech`, which learnt from public-domain recordings."""

from languages.en.phonemes import phonemes
from speech.synthesis.voices import piper_voice

VOICE = piper_voice(
    "ljspeech",
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    network_sha256="6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
    symbols_sha256="141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    phonemes=phonemes,
)
