"""Fits an engine's scale to trials between speakers whom its back ends and cohorts never heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from speech.audio import Floats
from training.voices_takes import Take
from verification.engine.calibration import fit_logistic
from verification.engine.scale import Conditions, Scale, crowding

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Trials:
    """Every reference against every take. Masks and scores are (references, takes)."""

    takes: Sequence[Take]

    @cached_property
    def references(self) -> NDArray[np.intp]:
        return np.flatnonzero([take.is_reference for take in self.takes])

    def _same(self, labels: Sequence[object]) -> Mask:
        values = np.array(labels)
        return values[self.references, None] == values

    @cached_property
    def same_source(self) -> Mask:
        return self._same([take.speaker.source for take in self.takes])

    @cached_property
    def same_speaker(self) -> Mask:
        return self._same([take.speaker.name for take in self.takes])

    @cached_property
    def same_line(self) -> Mask:
        return self.same_source & self._same([take.line for take in self.takes])

    @cached_property
    def _is_test(self) -> Mask:
        return np.array([not take.is_reference for take in self.takes])

    @cached_property
    def targets(self) -> Mask:
        return self.same_speaker & self._is_test

    @cached_property
    def impostors(self) -> Mask:
        """Of the signer's gender and accent."""
        same_gender = self._same([take.speaker.gender for take in self.takes])
        return self.same_source & same_gender & ~self.same_speaker & self._is_test

    @cached_property
    def hardest(self) -> Mask:
        """Impostors on the signer's line too and, on some lines, in the same words."""
        return self.impostors & self.same_line

    @cached_property
    def other_signers(self) -> Mask:
        return self.same_line & ~self.same_speaker & ~self._is_test

    def weights(self, mask: Mask) -> Floats:
        """For the masked trials, so that every source counts the same however many speakers it has."""
        sources = np.array([take.speaker.source for take in self.takes])[mask.nonzero()[1]]
        _, source, counts = np.unique(sources, return_inverse=True, return_counts=True)
        return 1 / counts[source] / len(counts)


def fit_scale(trials: Trials, normalised: Mapping[str, Floats]) -> Scale:
    """`normalised` holds each method's cohort-normalised scores."""
    stacked = np.stack(list(normalised.values()), axis=-1)
    direction = _separate(trials, stacked[trials.targets], stacked[trials.impostors])[:-1]
    hardest, shares = stacked[trials.hardest] @ direction, trials.weights(trials.hardest)
    mean = shares @ hardest
    deviation = np.sqrt(shares @ (hardest - mean) ** 2)
    similarities = (stacked @ direction - mean) / deviation

    true, impostor = (_features(trials, similarities, mask) for mask in (trials.targets, trials.impostors))
    evidence = _separate(trials, true, impostor)
    return Scale(
        weights=dict(zip(normalised, _rounded(direction / deviation), strict=True)),
        centre=round(float(mean / deviation), 4),
        evidence=_rounded(evidence),
        spread={
            "true": _percentiles(true @ evidence[:-1] + evidence[-1], trials.weights(trials.targets)),
            "impostor": _percentiles(
                impostor @ evidence[:-1] + evidence[-1], trials.weights(trials.impostors)
            ),
        },
    )


def _features(trials: Trials, similarities: Floats, mask: Mask) -> Floats:
    crowdings = [
        crowding(row[others].tolist()) for row, others in zip(similarities, trials.other_signers, strict=True)
    ]
    features = []
    for row, column in zip(*mask.nonzero(), strict=True):
        reference, test = trials.takes[trials.references[row]].utterance, trials.takes[column].utterance
        clarity = min(reference.clarity, test.clarity)
        conditions = Conditions(reference.seconds, test.seconds, clarity, crowdings[row])
        features.append(conditions.features(similarities[row, column]))
    return np.array(features)


def _separate(trials: Trials, true: Floats, impostor: Floats) -> Floats:
    weights = np.concatenate([trials.weights(trials.targets), trials.weights(trials.impostors)])
    return fit_logistic(np.vstack([true, impostor]), np.arange(len(weights)) < len(true), weights)


def _percentiles(scores: Floats, weights: Floats) -> list[float]:
    return np.percentile(scores, range(1, 100), weights=weights, method="inverted_cdf").round(2).tolist()


def _rounded(values: Floats) -> list[float]:
    return values.round(4).tolist()
