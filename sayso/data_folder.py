"""Where Sayso keeps what it stores locally."""

import os
from pathlib import Path

from signatures.private_files import private_folder


def data_folder() -> Path:
    return private_folder(
        Path(os.environ.get("SAYSO_DATA_DIR") or "~/.local/share/sayso").expanduser().resolve()
    )


def models_folder() -> Path:
    return data_folder() / "models"


def speaker_model() -> Path | None:
    """The model that the operator names, or else the one that `sayso setup` fetched."""
    path = os.environ.get("SAYSO_SPEAKER_MODEL") or next(models_folder().glob("*.onnx"), None)
    return Path(path).expanduser().resolve() if path else None
