"""Runs a Piper voice, which is a VITS network (Kim, Kong and Son, 2021)."""

import json
from pathlib import Path

import numpy as np

from speech.audio import Floats
from speech.neural.runtime import open_network

_START, _GAP, _END = "^_$"
_NOISE, _RHYTHM_NOISE = 0.4, 0.2  # below the defaults, for a steadier voice


class Piper:
    def __init__(self, symbols: Path, network: Path, *, cache_dir: Path) -> None:
        config = json.loads(symbols.read_bytes())
        self.rate: int = config["audio"]["sample_rate"]
        self._numbers = {symbol: number for symbol, [number] in config["phoneme_id_map"].items()}
        self._network = open_network(network)

    def __call__(self, phonemes: str, speed: float) -> Floats:
        numbers = [self._numbers[symbol] for symbol in _GAP.join(_START + phonemes + _END)]
        inputs = {
            "input": np.array([numbers]),
            "input_lengths": np.array([len(numbers)]),
            "scales": np.array([_NOISE, 1 / speed, _RHYTHM_NOISE], np.float32),
        }
        return self._network.run(None, inputs)[0].ravel()
