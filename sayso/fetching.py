"""Fetches the two published models, unless they are here. Sayso works without them, but less well."""

import os
import sys
from pathlib import Path

from sayso import data_folder
from speech.hub import HubFile, ModelError, download
from speech.word_model import WHISPER, WITHOUT_WORD_MODEL, WordModel


def fetch_word_model() -> WordModel | None:
    if not os.environ.get("SAYSO_WORD_MODEL"):
        _fetch("the word model (151 MB)", WHISPER, data_folder.word_model_folder(), WITHOUT_WORD_MODEL)
    return data_folder.word_model()


def fetch_speaker_model() -> None:
    from verification.engine.speaker_model import CAMPPLUS  # slow to import

    if not os.environ.get("SAYSO_SPEAKER_MODEL"):
        without = "Without the speaker model, voices are checked by MLLR alone."
        _fetch("the speaker model (28 MB)", CAMPPLUS, data_folder.models_folder(), without)


def _fetch(name: str, file: HubFile, folder: Path, without: str) -> None:
    if file.is_whole_in(folder):
        return
    print(f"Fetching {name} from huggingface.co...", file=sys.stderr, flush=True)
    try:
        print(f"It is in {download(file, folder)}.\n", file=sys.stderr)
    except ModelError as error:
        print(f"{error}\n{without} `sayso setup` tries again.\n", file=sys.stderr)
