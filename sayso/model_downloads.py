"""Fetches the published models, unless they are here. Sayso works without them, but less well."""

import fcntl
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import languages
from sayso import data_folder
from speech.hub import HubFile, ModelError, download
from speech.synthesis.voices import WITHOUT_VOICE
from speech.word_model import (
    OPEN_VOCABULARY,
    OPEN_WEIGHTS,
    WHISPER,
    WITHOUT_OPEN_MODEL,
    WITHOUT_WORD_MODEL,
    OpenModel,
    WordModel,
)


def fetch_models(*, repair: bool = False) -> None:
    """With `repair`, a file that is here is checked too, which takes seconds, and replaced if damaged."""
    fetch_word_model(repair=repair)
    fetch_open_model(repair=repair)
    fetch_speaker_model(repair=repair)
    fetch_voices(repair=repair)


def fetch_word_model(*, repair: bool = True) -> WordModel | None:
    if not os.environ.get("SAYSO_WORD_MODEL"):
        folder = data_folder.word_model_folder()
        _fetch("the word model (151 MB)", [WHISPER], folder, WITHOUT_WORD_MODEL, repair=repair)
    return data_folder.word_model()


def fetch_open_model(*, repair: bool = False) -> OpenModel | None:
    if not os.environ.get("SAYSO_OPEN_MODEL"):
        files, folder = [OPEN_VOCABULARY, OPEN_WEIGHTS], data_folder.open_model_folder()
        _fetch("the open model (967 MB)", files, folder, WITHOUT_OPEN_MODEL, repair=repair)
    return data_folder.open_model()


def fetch_speaker_model(*, repair: bool = False) -> None:
    from verification.engine.methods.speaker_model import CAMPPLUS  # slow to import

    if not os.environ.get("SAYSO_SPEAKER_MODEL"):
        without = "Without the speaker model, voices are checked by MLLR alone."
        _fetch("the speaker model (28 MB)", [CAMPPLUS], data_folder.models_folder(), without, repair=repair)


def fetch_voices(*, repair: bool = False) -> None:
    if not os.environ.get("SAYSO_VOICES"):
        for language in languages.spoken().values():
            voice, folder = language.voice, language.voice.folder_in(data_folder.voices_folder())
            name = f"the {language.name} voice ({voice.megabytes} MB)"
            _fetch(name, voice.files, folder, WITHOUT_VOICE.format(language.name), repair=repair)


def _fetch(name: str, files: Sequence[HubFile], folder: Path, without: str, *, repair: bool) -> None:
    if all(file.is_whole_in(folder) if repair else (folder / file.name).is_file() for file in files):
        return
    print(f"Fetching {name} from huggingface.co...", file=sys.stderr, flush=True)
    with (data_folder.cache_folder() / "download.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # parts that start together and share the folder fetch it once
        try:
            for file in files:
                download(file, folder)
        except ModelError as error:
            print(f"{error}\n{without} `sayso setup` tries again.\n", file=sys.stderr)
        else:
            print(f"It is in {folder}.\n", file=sys.stderr)
