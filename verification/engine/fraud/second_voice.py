"""Does one voice speak throughout? A signer who hands the phone over still half matches their voiceprint."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from speech.audio import RATE, Floats, Samples
from speech.transcript import Transcript
from verification.engine.analysis import Analysis
from verification.engine.engine import MIN_SNR, Engine
from verification.engine.fraud.suspicion import Check, Suspicion
from verification.engine.fraud.thresholds import shipped_thresholds, voice_method
from verification.engine.methods.base import Method, unit
from verification.engine.utterance import HOP, Utterance

PIECE = 1.25  # seconds of speech; a voice must hold two pieces running to be found
SHORTEST_DIGITS = 0.8  # seconds of speech
LONGEST_DIGITS = 1.4  # four words said slowly tell no more than that
SHORTEST_ANSWER, SHORTEST_REST = 0.3, 1.5
LONGEST_ANSWER, LONGEST_REST = 2.0, 6.0  # the most that the threshold was fitted on


@dataclass(frozen=True)
class Pair:
    """Two stretches of one call's speech."""

    likeness: float
    seconds: tuple[float, float]
    snr: float

    @property
    def conditions(self) -> list[float]:
        """What the likeness of one voice with itself depends on: short or noisy speech is less alike."""
        return [1, sum(1 / seconds for seconds in self.seconds) ** 0.5, min(self.snr, 35) / 10]


def check_reading(engine: Engine, samples: Samples, transcript: Transcript | None) -> Suspicion | None:
    method = voice_method(engine)
    if not method or not (pair := least_alike(method, Utterance.of(samples, transcript))):
        return None
    reason = (
        f"A second voice may have read part of the statement: {min(pair.seconds):.0f} s of the speech "
        f"sound unlike the other {max(pair.seconds):.0f} s."
    )
    return _judge(pair, shipped_thresholds().voices[method.name].within_reading, Check.SECOND_VOICE, reason)


def check_digits(
    engine: Engine, reading: Analysis, samples: Samples, transcript: Transcript | None
) -> Suspicion | None:
    """Compare the fresh digits with the reading before them."""
    method = voice_method(engine)
    if not method or engine.unfit(reading):
        return None
    if not (pair := beside_reading(method, reading, Utterance.of(samples, transcript))):
        return None
    reason = "The fresh digits may have been said by another voice than the one that read the statement."
    return _judge(pair, shipped_thresholds().voices[method.name].with_digits, Check.DIGITS_VOICE, reason)


def check_answer(engine: Engine, answer: Utterance, rest: Utterance, step: int) -> Suspicion | None:
    """Compare the answer at one step of a script with all else that the caller said."""
    method = voice_method(engine)
    if not method or not (coefficients := shipped_thresholds().voices[method.name].with_answer):
        return None
    if not (pair := beside_rest(method, answer, rest)):
        return None
    reason = f"The answer at step {step} may be in another voice than the rest of the call."
    return _judge(pair, coefficients, Check.ANSWER_VOICE, reason)


def beside_rest(method: Method, answer: Utterance, rest: Utterance) -> Pair | None:
    if answer.seconds < SHORTEST_ANSWER or rest.seconds < SHORTEST_REST or rest.snr < MIN_SNR:
        return None
    rest = _cut(rest, np.arange(len(rest.phones))[: round(LONGEST_REST * RATE / HOP)])
    likeness = float(_vector(method, answer) @ _vector(method, rest))
    return Pair(likeness, (rest.seconds, min(answer.seconds, LONGEST_ANSWER)), rest.snr)


def least_alike(method: Method, utterance: Utterance) -> Pair | None:
    """The stretch that is least like the rest, and the rest. None if the speech is too short or poor."""
    count = int(utterance.seconds / PIECE)
    if count < 4 or utterance.snr < MIN_SNR:
        return None
    frames = np.arange(len(utterance.phones))
    bounds = np.linspace(0, len(frames), count + 1).astype(int)
    pieces = np.array([_vector(method, _cut(utterance, frames[slice(*span)])) for span in pairwise(bounds)])

    def contrast(run: tuple[int, int]) -> float:
        """How much of the pieces' scatter two voices would explain."""
        inside, outside = pieces[slice(*run)], np.delete(pieces, slice(*run), axis=0)
        return np.sum((inside.mean(axis=0) - outside.mean(axis=0)) ** 2) * len(inside) * len(outside)

    runs = [(start, end) for start, end in combinations(range(count), 2) if 2 <= end - start <= count - 2]
    run = slice(*bounds[list(max(runs, key=contrast))])
    # Short pieces only find the place. Each side is measured whole, which is far more exact.
    one, other = _cut(utterance, frames[run]), _cut(utterance, np.delete(frames, run))
    likeness = float(_vector(method, one) @ _vector(method, other))
    return Pair(likeness, (one.seconds, other.seconds), utterance.snr)


def beside_reading(method: Method, reading: Analysis, digits: Utterance) -> Pair | None:
    if digits.seconds < SHORTEST_DIGITS or digits.snr < MIN_SNR:
        return None
    likeness = float(reading.statistics[method.name] @ _vector(method, digits))
    return Pair(likeness, (reading.seconds, min(digits.seconds, LONGEST_DIGITS)), reading.snr)


def _judge(pair: Pair, coefficients: list[float], check: Check, reason: str) -> Suspicion | None:
    lowest = float(np.dot(coefficients, pair.conditions))
    return Suspicion(check, reason, 1 - pair.likeness, 1 - lowest) if pair.likeness < lowest else None


def _cut(utterance: Utterance, frames: np.ndarray) -> Utterance:
    return Utterance(utterance.samples.reshape(-1, HOP)[frames].ravel(), utterance.phones[frames])


def _vector(method: Method, utterance: Utterance) -> Floats:
    return unit(method.refine(method.measure(utterance)))
