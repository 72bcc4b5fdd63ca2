"""Which heard words are the statement's own: the closest match to any of its right ways of being read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from compliance.engine.decoding.script import Script, Slot

# Whole numbers, so that ties are exact. Changing a word costs less than dropping it and adding another.
_SKIP, _CHANGE = 2, 3


class Written(NamedTuple):
    """A word of the statement, in the way of reading it that is nearest to what was heard."""

    text: str
    part: int
    heard_at: int | None  # the heard word that says it


def match(script: Script, heard: Sequence[str]) -> list[Written]:
    """The edit distance between the heard words and the script's graph, traced back."""
    sounds, places = script.vocabulary.sounds, defaultdict(list)
    for index, word in enumerate(heard):
        for phones in sounds(word):
            places[phones].append(index)

    def changes(slot: Slot) -> np.ndarray:
        costs = np.full(len(heard), _CHANGE)
        costs[[index for phones in sounds(slot.text) for index in places[phones]]] = 0
        return costs

    added = _SKIP * np.arange(len(heard) + 1)
    totals, arriving = {0: added}, defaultdict(list)
    for slot in script.slots:  # every slot into a node comes before those out of it
        before = totals[slot.source]
        after = np.minimum(before + _SKIP, np.r_[before[0] + _SKIP, before[:-1] + changes(slot)])
        after = np.minimum.accumulate(after - added) + added
        totals[slot.target] = np.minimum(after, totals.get(slot.target, after))
        arriving[slot.target].append(slot)

    written, node, count = [], script.end, len(heard)
    while node:
        ways = [(slot, 0, _SKIP) for slot in arriving[node]]
        ways += [(slot, 1, changes(slot)[count - 1]) for slot in arriving[node] if count]
        for slot, used, cost in sorted(ways, key=lambda way: way[2]):
            if totals[slot.source][count - used] + cost == totals[node][count]:
                node, count = slot.source, count - used
                written.append(Written(slot.text, slot.part, None if cost else count))
                break
        else:
            count -= 1
    return written[::-1]
