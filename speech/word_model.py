"""Which published model helps with the words, and where an installation keeps it. It is quick to import."""

from dataclasses import dataclass
from pathlib import Path

from speech.hub import HubFile

WHISPER = HubFile(
    "openai/whisper-tiny",
    "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "model.safetensors",
    "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
)
WITHOUT_WORD_MODEL = "Without the word model, more words are misheard, above all in strong accents."


@dataclass(frozen=True)
class WordModel:
    weights: Path  # the published file
    cache_dir: Path  # for its int8 copy
