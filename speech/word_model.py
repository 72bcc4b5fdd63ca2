"""Which published models hear the words, and where an installation keeps them. It is quick to import."""

from dataclasses import dataclass, replace
from pathlib import Path

from speech.hub import HubFile

WHISPER = HubFile(
    "openai/whisper-tiny",
    "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "model.safetensors",
    "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
)
OPEN_WEIGHTS = HubFile(
    "openai/whisper-small",
    "973afd24965f72e36ca33b3055d56a652f456b4d",
    "model.safetensors",
    "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
)
OPEN_VOCABULARY = replace(
    OPEN_WEIGHTS, name="vocab.json", sha256="8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"
)
WITHOUT_WORD_MODEL = "Without the word model, more words are misheard, above all in accents and in Spanish."
WITHOUT_OPEN_MODEL = "Without the open model, no reading is heard a second time, so each goes to an auditor."


@dataclass(frozen=True)
class WordModel:
    weights: Path  # the published file
    cache_dir: Path  # for its int8 copy


@dataclass(frozen=True)
class OpenModel:
    """The open recogniser's model, for the second hearing."""

    folder: Path  # with the two published files
    cache_dir: Path  # for their int8 copy
