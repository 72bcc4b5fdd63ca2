"""Runs a Kokoro voice, which is a StyleTTS 2 network (Li et al., 2023) and a table of style vectors."""

import json
from pathlib import Path

import numpy as np

from speech.audio import Floats
from speech.neural.runtime import open_network

_EDGE = "$"
_STYLE_SIZE = 256


class Kokoro:
    rate = 24_000

    def __init__(self, style: Path, symbols: Path, network: Path, *, cache_dir: Path) -> None:
        self._styles = np.fromfile(style, np.float32).reshape(-1, 1, _STYLE_SIZE)  # one for each length
        self._numbers = json.loads(symbols.read_bytes())["model"]["vocab"]
        self._network = open_network(network)

    def __call__(self, phonemes: str, speed: float) -> Floats:
        inputs = {
            "input_ids": np.array([[self._numbers[symbol] for symbol in _EDGE + phonemes + _EDGE]]),
            "style": self._styles[len(phonemes) - 1],
            "speed": np.array([speed], np.float32),
        }
        return self._network.run(None, inputs)[0].ravel()
