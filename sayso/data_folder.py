"""Where Sayso keeps what it stores locally."""

import os
from pathlib import Path

from signatures.private_files import private_folder
from speech.word_model import WHISPER, WordModel


def data_folder() -> Path:
    return private_folder(
        Path(os.environ.get("SAYSO_DATA_DIR") or "~/.local/share/sayso").expanduser().resolve()
    )


def models_folder() -> Path:
    return data_folder() / "models"


def cache_folder() -> Path:
    return private_folder(data_folder() / "cache")


def word_model_folder() -> Path:
    return models_folder() / WHISPER.repository


def speaker_model() -> Path | None:
    return _named_or_fetched("SAYSO_SPEAKER_MODEL", models_folder(), "*.onnx")


def word_model() -> WordModel | None:
    weights = _named_or_fetched("SAYSO_WORD_MODEL", word_model_folder(), WHISPER.name)
    return WordModel(weights, cache_folder()) if weights else None


def _named_or_fetched(setting: str, folder: Path, pattern: str) -> Path | None:
    """The model that the operator names, or else the one that `sayso setup` fetched."""
    path = os.environ.get(setting) or next(folder.glob(pattern), None)
    return Path(path).expanduser().resolve() if path else None
