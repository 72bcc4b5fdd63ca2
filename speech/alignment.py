"""The second pass: where each phone of a decoded word lies, and how well it fits."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from speech.acoustic_model import FRAME_RATE, SKIP_CHANCE, AcousticModel
from speech.audio import Floats
from speech.decoder import UNKNOWN_SPEECH, Segment
from speech.sphinx_files import STATES_PER_PHONE, Integers
from speech.transcript import Phone

_SKIP = np.log(2 * SKIP_CHANCE / (1 - SKIP_CHANCE))  # beside staying or moving on, which are equally likely


@dataclass(frozen=True)
class Alignment:
    phones: tuple[Phone, ...]
    states: Integers  # (frames,)
    scores: Floats  # (frames,) as `AcousticModel.scores` gives them
    phone_scores: Floats  # (phones,) the mean of each phone's frames


def align(model: AcousticModel, vectors: Floats, segments: list[Segment[Any]]) -> list[Alignment]:
    """One alignment for each segment that has a label, within the frames that the decoder gave it."""
    edges = [("SIL",), *(("SIL",) if s.phones == UNKNOWN_SPEECH else s.phones for s in segments), ("SIL",)]
    words = [
        (segment, model.states(segment.phones, edges[index][-1], edges[index + 2][0]))
        for index, segment in enumerate(segments)
        if segment.label is not None
    ]
    if not words:
        return []
    scores = [model.scores(vectors[segment.start : segment.end], states) for segment, states in words]
    alignments = []
    for (segment, states), table, path in zip(words, scores, best_paths(scores), strict=True):
        along = table[np.arange(len(path)), path]
        bounds = np.searchsorted(path // STATES_PER_PHONE, np.arange(len(segment.phones) + 1))
        times = ((segment.start + bounds) / FRAME_RATE).tolist()
        phones = tuple(Phone(name, *span) for name, span in zip(segment.phones, pairwise(times), strict=True))
        means = np.add.reduceat(along, bounds[:-1]) / np.diff(bounds)
        alignments.append(Alignment(phones, states[path], along, means))
    return alignments


def best_paths(scores: list[Floats]) -> list[Integers]:
    """Viterbi through each (frames, states) table from first state to last, all tables side by side.

    As in the decoder, a phone's middle or last state may be skipped, but not both.
    """
    offsets = np.cumsum([0, *(table.shape[1] for table in scores)])
    joined = np.zeros((max(len(table) for table in scores), offsets[-1]), np.float32)
    for table, offset in zip(scores, offsets, strict=False):
        joined[: len(table), offset : offset + table.shape[1]] = table
    costs = np.zeros((3, offsets[-1]), np.float32)  # of arriving from the same state, one back and two back
    costs[2] = np.where(np.arange(offsets[-1]) % STATES_PER_PHONE == 1, -np.inf, _SKIP)
    costs[1:, offsets[:-1]] = -np.inf

    totals = np.full((len(joined), 2 + offsets[-1]), -np.inf, np.float32)
    totals[0, 2 + offsets[:-1]] = joined[0, offsets[:-1]]
    moves = np.zeros(joined.shape, np.int8)
    for frame in range(1, len(joined)):
        before = totals[frame - 1]
        options = np.array([before[2:], before[1:-1], before[:-2]]) + costs
        moves[frame] = options.argmax(axis=0)
        totals[frame, 2:] = options.max(axis=0) + joined[frame]

    paths = []
    for table, (first, end) in zip(scores, pairwise(offsets.tolist()), strict=True):
        but_one, last = totals[len(table) - 1, end : end + 2]
        path = [end - 1 if last >= but_one + _SKIP else end - 2]
        for frame in range(len(table) - 1, 0, -1):
            path.append(path[-1] - moves.item(frame, path[-1]))
        paths.append(np.array(path[::-1]) - first)
    return paths
