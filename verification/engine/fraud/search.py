"""Is this voice on a list: the organisation's other signers, or those rejected as fraud?

The longer the list, the likelier a stranger who sounds alike, so the threshold rises with its length.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from speech.audio import Floats
from verification.engine.analysis import Analysis
from verification.engine.engine import Engine
from verification.engine.fraud.suspicion import Check, Suspicion
from verification.engine.fraud.thresholds import FALSE_ALARMS, shipped_thresholds, voice_method

MOST_MATCHES = 10
_PRIOR_VOICES = 4  # what the shipped picture of strangers is worth, counted in voices
_TAIL = 200  # of the nearest strangers, who show how far the very nearest may reach
_LONG_LIST = 5 * _TAIL


@dataclass(frozen=True, eq=False)
class VoiceList:
    keys: Sequence[str]
    vectors: Floats  # (voices, dimensions), float32, from `voice_vector` with one version of the engine

    @cached_property
    def _keys(self) -> np.ndarray:
        return np.array(self.keys, str)

    def likenesses(self, vector: Floats, without: str | None = None) -> tuple[Floats, np.ndarray]:
        """The likeness of each voice, and its place in `keys`."""
        places = np.flatnonzero(self._keys != without)
        return (self.vectors.reshape(len(self.keys), len(vector)) @ vector)[places], places


def voice_vector(engine: Engine, analysis: Analysis) -> Floats | None:
    """What to put on a list for this recording. None if it is too poor, or the engine cannot search."""
    method = voice_method(engine)
    return analysis.statistics[method.name] if method and not engine.unfit(analysis) else None


def check_other_signers(engine: Engine, analysis: Analysis, voices: VoiceList, own: str) -> Suspicion | None:
    reason = "This voice may already have signed as another signer."
    return _search(engine, analysis, voices, own, (), Check.OTHER_SIGNER, reason)


def check_watchlist(
    engine: Engine, analysis: Analysis, watchlist: VoiceList, others: Sequence[Analysis] = ()
) -> Suspicion | None:
    """A watchlist is short, so `others`, the other signers' references, show how alike strangers are here."""
    reason = "This voice may be one that was rejected as fraud before."
    return _search(engine, analysis, watchlist, None, others, Check.WATCHLIST, reason)


def _search(
    engine: Engine,
    analysis: Analysis,
    voices: VoiceList,
    own: str | None,
    others: Sequence[Analysis],
    check: Check,
    reason: str,
) -> Suspicion | None:
    method, vector = voice_method(engine), voice_vector(engine, analysis)
    if method is None or vector is None:
        return None
    listed, places = voices.likenesses(vector, without=own)
    if not len(listed):
        return None
    unlisted = [other @ vector for each in others if (other := voice_vector(engine, each)) is not None]
    shipped = shipped_thresholds().voices[method.name]
    scores = (stretched(np.append(listed, unlisted)) - shipped.stranger_mean) / shipped.stranger_spread
    threshold = search_threshold(scores, len(listed))
    found = np.flatnonzero(scores[: len(listed)] > threshold)
    if not len(found):
        return None
    best = found[np.argsort(-scores[found])[:MOST_MATCHES]]
    return Suspicion(
        check, reason, float(scores[best[0]]), threshold, tuple(voices.keys[p] for p in places[best])
    )


def stretched(likenesses: Floats) -> Floats:
    """Fisher's transform, under which cosines are near to normal."""
    return np.arctanh(likenesses.clip(-0.999, 0.999))


def search_threshold(scores: Floats, listed: int) -> float:
    """What the nearest of `listed` strangers exceeds in only FALSE_ALARMS of searches.

    `scores` are this voice's against strangers, and perhaps against itself, in deviations from the shipped
    mean. They can raise the threshold, where callers share a line or an accent, but never lower it.
    """
    needed = -ndtri(FALSE_ALARMS / listed)
    # One voice under many names must not pass for a crowd of strangers, so the highest scores teach nothing.
    crowd = scores[scores < needed + 1]
    shift = np.quantile(crowd, 0.75) - ndtri(0.75) if len(crowd) else 0
    threshold = needed + max(shift, 0) * len(crowd) / (len(crowd) + _PRIOR_VOICES)
    strangers = scores[scores < threshold]
    if len(strangers) < _LONG_LIST:
        return float(threshold)
    nearest = -np.sort(np.partition(-strangers, _TAIL)[:_TAIL])
    line = np.polyfit(-ndtri((np.arange(_TAIL) + 0.5) / len(strangers)), nearest, 1)
    return float(max(threshold, np.polyval(line, needed)))
