"""Weighs cues into log odds, with weights that `training/readings.py` fits on speakers new to the network."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

FILE = Path(__file__).parent / "odds.json"

Question = Literal["objection", "word", "reading"]
Cues = dict[str, float]


@cache
def _weights() -> dict[Question, Cues]:
    return json.loads(FILE.read_text())


def odds(question: Question, cues: Cues) -> float:
    """Above zero the answer is yes. Zero is where wrong answers are as rare as the training allows."""
    weights = _weights()[question]
    return weights["offset"] + sum(weights[name] * value for name, value in cues.items())
