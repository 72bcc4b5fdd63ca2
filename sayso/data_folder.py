"""Where Sayso keeps what it stores locally."""

import os
from pathlib import Path

from signatures.storage.private_files import private_folder
from speech.word_model import OPEN_VOCABULARY, OPEN_WEIGHTS, WHISPER, OpenModel, WordModel


def data_folder() -> Path:
    return private_folder(
        Path(os.environ.get("SAYSO_DATA_DIR") or "~/.local/share/sayso").expanduser().resolve()
    )


def models_folder() -> Path:
    return data_folder() / "models"


def cache_folder() -> Path:
    return private_folder(data_folder() / "cache")


def model_cache_folder() -> Path:
    """For the quicker copies of the two Whisper models, which several installations may share."""
    return _named("SAYSO_MODEL_CACHE_DIR") or cache_folder()


def open_model_folder() -> Path:
    return models_folder() / OPEN_WEIGHTS.repository


def word_model_folder() -> Path:
    return models_folder() / WHISPER.repository


def voices_folder() -> Path:
    """Holds each language's voice, under the name of its repository."""
    return _named("SAYSO_VOICES") or models_folder()


def speaker_model() -> Path | None:
    return _named_or_fetched("SAYSO_SPEAKER_MODEL", models_folder(), "*.onnx")


def word_model() -> WordModel | None:
    weights = _named_or_fetched("SAYSO_WORD_MODEL", word_model_folder(), WHISPER.name)
    return WordModel(weights, model_cache_folder()) if weights else None


def open_model() -> OpenModel | None:
    if named := _named("SAYSO_OPEN_MODEL"):
        return OpenModel(named, model_cache_folder())
    fetched = all((open_model_folder() / file.name).is_file() for file in (OPEN_WEIGHTS, OPEN_VOCABULARY))
    return OpenModel(open_model_folder(), model_cache_folder()) if fetched else None


def _named(setting: str) -> Path | None:
    return Path(path).expanduser().resolve() if (path := os.environ.get(setting)) else None


def _named_or_fetched(setting: str, folder: Path, pattern: str) -> Path | None:
    """The model that the operator names, or else the one that `sayso setup` fetched."""
    return _named(setting) or next(folder.glob(pattern), None)
