"""What honest callers sound like to each check, as training/fraud.py measured it."""

import json
from dataclasses import dataclass
from functools import cache

from verification.engine import DATA
from verification.engine.engine import Engine
from verification.engine.methods.base import Method

FILE = DATA / "fraud.json"
FALSE_ALARMS = 0.005  # for each check of each signature


@dataclass(frozen=True)
class VoiceThresholds:
    # The lowest likeness of one voice with itself in a call: a coefficient for each of `Pair.conditions`.
    within_reading: list[float]
    with_digits: list[float]
    # Likeness between strangers of one gender and accent.
    stranger_mean: float
    stranger_spread: float
    with_answer: list[float] | None = None  # as `with_digits`, where the method can tell from one word


@dataclass(frozen=True)
class Thresholds:
    replay: float
    voices: dict[str, VoiceThresholds]  # by method, the best first


@cache
def shipped_thresholds() -> Thresholds:
    data = json.loads(FILE.read_text())
    return Thresholds(
        data["replay"], {name: VoiceThresholds(**each) for name, each in data["voices"].items()}
    )


def voice_method(engine: Engine) -> Method | None:
    """The engine's best method for these checks. The published baselines have none that is good enough."""
    usable = (name for name in shipped_thresholds().voices if name in engine.cohorts)
    return next((engine.cohorts[name].method for name in usable), None)
