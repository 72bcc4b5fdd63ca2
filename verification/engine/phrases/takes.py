"""Whether the takes of a new passphrase are fit to enrol."""

from collections.abc import Sequence

from speech.audio import Floats
from verification.engine.phrases.hearing import repetition_scores
from verification.engine.phrases.methods import shipped_scales
from verification.engine.phrases.scale import Fusion

TAKES = 4
SHORTEST, LONGEST = 1.0, 8.0  # seconds of speech


def agreeing(takes: Sequence[Floats]) -> list[int]:
    """The largest group of takes that say what one of them says. Among equals, the latest wins.

    When two takes differ, nobody can tell which was the slip, so none is thrown away until others outvote it.
    """
    scale = Fusion(**shipped_scales()["takes"])
    evidence = [[scale(repetition_scores(a, b)) for b in takes] for a in takes]
    places = range(len(takes))
    groups = [[b for b in places if a == b or evidence[a][b] + evidence[b][a] >= 0] for a in places]
    return max(reversed(groups), key=len)
