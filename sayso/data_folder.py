"""Where Sayso keeps what it stores locally."""

import os
from pathlib import Path

from signatures.private_files import private_folder


def data_folder() -> Path:
    return private_folder(Path(os.environ.get("SAYSO_DATA_DIR") or "~/.local/share/sayso").expanduser().resolve())
