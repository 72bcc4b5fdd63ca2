"""Whether the takes of a new passphrase are fit to enrol."""

from collections.abc import Sequence

from verification.engine.analysis import Analysis
from verification.engine.phrases.engine import PhraseEngine
from verification.engine.phrases.method import PASSPHRASE

TAKES = 4
SHORTEST, LONGEST = 1.0, 8.0  # seconds of speech


def agreeing(engine: PhraseEngine, takes: Sequence[Analysis]) -> list[int]:
    """The largest group of takes that say what one of them says. Among equals, the latest wins.

    When two takes differ, nobody can tell which was the slip, so none is thrown away until others outvote it.
    """
    prints = [engine.enrol([(PASSPHRASE, take)], {}) for take in takes]
    evidence = [
        [engine.words_evidence(s) for s in engine.compare(prints, (PASSPHRASE, t), {})] for t in takes
    ]
    places = range(len(takes))
    groups = [[b for b in places if a == b or evidence[a][b] + evidence[b][a] >= 0] for a in places]
    return max(reversed(groups), key=len)
