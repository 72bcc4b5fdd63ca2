"""The shipped scale of one engine: how its methods' scores fuse, and what the result is worth as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from verification.engine.cohort import nearest_level

CLOSEST_SHARE = 0.25  # of the other signers: those most like this one stand for the likely impostors
_PRIOR_SIGNERS = 3  # what the cautious start is worth, counted in other signers
_CAUTION = 1.3


@dataclass(frozen=True)
class Conditions:
    reference_seconds: float
    test_seconds: float
    clarity: float  # of the poorer side, in decibels
    crowding: float

    def features(self, similarity: float) -> list[float]:
        brevity = (1 / self.reference_seconds + 1 / self.test_seconds) ** 0.5
        return [similarity, self.crowding, brevity, min(self.clarity, 35) / 10]


@dataclass(frozen=True)
class Scale:
    """A similarity is counted in standard deviations above the hardest impostors' mean in training."""

    weights: dict[str, float]  # by method
    centre: float
    evidence: Sequence[float]  # a coefficient for each of `Conditions.features`, then an offset
    spread: Mapping[str, Sequence[float]]  # percentiles 1 to 99 of "true" and "impostor" scores in training

    def similarity(self, normalised: Mapping[str, float]) -> float:
        return sum(weight * normalised[name] for name, weight in self.weights.items()) - self.centre

    def log_likelihood_ratio(self, similarity: float, conditions: Conditions) -> float:
        return float(np.dot(self.evidence, [*conditions.features(similarity), 1]))


def crowding(similarities: Sequence[float]) -> float:
    seen = max(nearest_level(np.array(similarities), CLOSEST_SHARE), 0) if similarities else 0
    trust = len(similarities) / (len(similarities) + _PRIOR_SIGNERS)
    return trust * seen + (1 - trust) * _CAUTION


def similarity_needed(crowding: float, max_false_accepts: float) -> float:
    return crowding - NormalDist().inv_cdf(max_false_accepts)
