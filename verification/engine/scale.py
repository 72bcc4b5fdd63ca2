"""From methods' scores to a decision's figures: fusion, weight of evidence, and each signer's threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from speech.audio import Floats
from verification.engine.cohort import nearest_level

CLOSEST_SHARE = 0.25  # of the other signers: those most like this one stand for the likely impostors
# The crowding assumed before any other signer is known: what an unfamiliar accent on a shared line brings.
_CAUTION = 1.3
_CAUTION_WEIGHT = 3  # counted in other signers
_CLEAN = 20  # decibels of clarity; few training lines are noisier
_CROWDING_PER_DECIBEL = 0.5


@dataclass(frozen=True)
class Conditions:
    reference_seconds: float
    test_seconds: float
    clarity: float  # of the poorer side, in decibels
    crowding: float

    def features(self, similarity: float) -> list[float]:
        brevity = (1 / self.reference_seconds + 1 / self.test_seconds) ** 0.5
        # Capped where the training trials end.
        return [similarity, self.crowding, min(brevity, 1.1), min(self.clarity, 35) / 10]


@dataclass(frozen=True)
class Scale:
    """One engine's shipped scale.

    A similarity of 0 is the hardest impostors' mean in training. Its unit makes their excess over a signer's
    crowding no likelier than a standard normal's, at the default ceiling.
    """

    weights: dict[str, float]  # by method
    centre: float
    evidence: Sequence[float]  # a coefficient for each of `Conditions.features`, then an offset
    spread: Mapping[str, Sequence[float]]  # percentiles 1 to 99 of "true" and "impostor" scores in training

    def similarity(self, normalised: Mapping[str, float]) -> float:
        return sum(weight * normalised[name] for name, weight in self.weights.items()) - self.centre

    def log_likelihood_ratio(self, similarity: float, conditions: Conditions) -> float:
        return float(np.dot(self.evidence, [*conditions.features(similarity), 1]))


def crowding(similarities: Sequence[float] | Floats) -> float:
    """How like a signer their likely impostors are, from the signer's similarity to each other signer.

    Never below 0: other signers who are all of another gender say nothing about those impostors.
    """
    if len(similarities) == 0:
        return _CAUTION
    seen = max(nearest_level(np.asarray(similarities), CLOSEST_SHARE), 0)
    trust = len(similarities) / (len(similarities) + _CAUTION_WEIGHT)
    return trust * seen + (1 - trust) * _CAUTION


def crowding_by_noise(clarity: float) -> float:
    """Voices under the same loud noise sound alike. `clarity` is that of the clearer side."""
    return max(_CLEAN - clarity, 0) * _CROWDING_PER_DECIBEL


def similarity_needed(crowding: float, max_false_accepts: float) -> float:
    return crowding - NormalDist().inv_cdf(max_false_accepts)
