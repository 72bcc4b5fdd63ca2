"""Runs a Kokoro voice, which is a StyleTTS 2 network (Li et al., 2023) and a table of style vectors."""

import json
from pathlib import Path

import numpy as np

from speech.audio import Floats
from speech.neural.runtime import open_copy
from speech.synthesis.voices import KOKORO

_RECIPE = 2  # raise it when kokoro_graph.py changes, so that cached copies are made again
_EDGE = "$"
_HURRY = 3  # through the closing silence, which costs as much as speech and is cut off anyway
_STYLE_SIZE = 256


class Kokoro:
    rate = 24_000

    def __init__(self, style: Path, symbols: Path, network: Path, *, cache_dir: Path) -> None:
        self._styles = np.fromfile(style, np.float32).reshape(-1, 1, _STYLE_SIZE)  # one for each length
        self._numbers = json.loads(symbols.read_bytes())["model"]["vocab"]
        copy = cache_dir / f"kokoro-{KOKORO.sha256[:16]}-int8-{_RECIPE}"
        [self._network] = open_copy("speech.synthesis.kokoro_graph", KOKORO, network, copy, "kokoro")

    def __call__(self, phonemes: str, speed: float) -> Floats:
        speeds = np.full(len(phonemes) + 2, speed, np.float32)
        speeds[-2:] *= _HURRY  # not the first, in which the first sound begins
        inputs = {
            "input_ids": np.array([[self._numbers[symbol] for symbol in _EDGE + phonemes + _EDGE]]),
            "style": self._styles[len(phonemes) - 1],
            "speed": speeds,
        }
        return self._network.run(None, inputs)[0].ravel()
