"""The places where the open transcript departs from the statement, with both readings laid over the sound."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from compliance.second_hearing.matching import Written
from compliance.second_hearing.transcription import Transcription
from speech.asr.acoustic_model import FRAME_RATE, Phones, shipped_model
from speech.asr.forced_alignment import force_align
from speech.audio import Floats

_CONTEXT = 2  # matched words on each side, which hold the others in place
_LIKELY = -4.0  # a log chance that another spelling could not usefully better
_LONGEST = 40 * FRAME_RATE  # so long a stretch with no two words in common is another text


@dataclass(frozen=True)
class Mismatch:
    """Between two matched words. Either side may be empty."""

    written: range
    heard: range


@dataclass
class Placed:
    """A written word, where it would lie if it had been said."""

    phones: Phones
    frames: range
    log_chance: float = -np.inf  # by Whisper, of a word that it did not write


class Comparison:
    def __init__(self, transcription: Transcription, written: list[Written]) -> None:
        self.transcription, self.written, self.heard = transcription, written, transcription.words
        matched = [(index, word.heard_at) for index, word in enumerate(written) if word.heard_at is not None]
        self._anchors = [(-1, -1), *matched, (len(written), len(self.heard))]
        between = [
            Mismatch(range(before[0] + 1, after[0]), range(before[1] + 1, after[1]))
            for before, after in pairwise(self._anchors)
        ]
        places = [n for n, each in enumerate(between) if each.written or each.heard]
        self.mismatches = [between[n] for n in places]
        self.placed = {i: Placed(self.heard[j].phones, self.heard[j].frames) for i, j in matched}
        self.scores: Floats = transcription.scores.copy()  # (frames,) how well the statement fits
        for first, last in self._stretches(places):
            self._place(first, last)
        self._ask_whisper()

    def _stretches(self, places: list[int]) -> Iterator[tuple[int, int]]:
        """The anchors around each cluster of mismatches, which are given by the anchor before them."""
        breaks = np.flatnonzero(np.diff(places) > _CONTEXT + 1) + 1
        for cluster in filter(len, np.split(np.array(places), breaks)):
            yield max(cluster[0] + 1 - _CONTEXT, 0), min(cluster[-1] + _CONTEXT, len(self._anchors) - 1)

    def _place(self, first: int, last: int) -> None:
        """Words for which there is no time stay unplaced."""
        (first_written, first_heard), (last_written, last_heard) = self._anchors[first], self._anchors[last]
        start = self.heard[first_heard].frames.start if first_heard >= 0 else 0
        stop = self.heard[last_heard].frames.stop if last_heard < len(self.heard) else len(self.scores)
        indices = range(max(first_written, 0), min(last_written + 1, len(self.written)))
        vectors, words = (
            self.transcription.frames.vectors[start:stop],
            [self.written[i].text for i in indices],
        )
        if len(vectors) <= _LONGEST and (
            aligned := force_align(
                shipped_model(), vectors, [*map(self.transcription.vocabulary.sounds, words)]
            )
        ):
            self.scores[start:stop] = aligned.scores
            for index, (phones, frames) in zip(indices, aligned.words, strict=True):
                self.placed[index] = Placed(phones, range(start + frames.start, start + frames.stop))

    def _ask_whisper(self) -> None:
        """How likely it finds each word that it did not write, in small letters or with a capital."""
        windows = self.transcription.windows
        starts = [window.frames.start for window in windows]
        inside: list[list[int]] = [[] for _ in windows]
        for index, word in sorted(self.placed.items()):
            inside[bisect(starts, (word.frames.start + word.frames.stop) // 2) - 1].append(index)
        for window, indices in zip(windows, inside, strict=True):
            placed = [self.placed[index] for index in indices]
            wanted = [n for n, index in enumerate(indices) if self.written[index].heard_at is None]
            for capitals in (False, True):
                if wanted := [n for n in wanted if placed[n].log_chance < _LIKELY]:
                    printed = self._printed(indices, capitals)
                    scores = self.transcription.recogniser.score(window.encoding, printed, wanted)
                    for n, score in zip(wanted, scores, strict=True):
                        placed[n].log_chance = max(placed[n].log_chance, score)

    def _printed(self, indices: list[int], capitals: bool) -> list[str]:
        printed: list[str] = []
        for word in (self.written[index] for index in indices):
            if word.heard_at is not None:
                printed.append(self.heard[word.heard_at].open.printed)
                continue
            text = word.text.replace(".", "")
            opens = not printed or printed[-1][-1] in ".?!"
            always = re.fullmatch(self.transcription.vocabulary.dictation.capitalised, text)
            printed.append(text.capitalize() if capitals or opens or always else text)
        return printed
