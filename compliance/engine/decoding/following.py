"""Follows a reader through a statement of any length.

PocketSphinx visits every state of its grammar in every frame, so it is given only the stretch around the
reader, and a new one when the reader nears its end.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from compliance.engine.decoding.grammar import Token
from compliance.engine.decoding.script import Script, Slot
from speech.asr.acoustic_model import FRAME_RATE, AcousticModel
from speech.asr.decoder import BEAM, PAUSE, Arc, Decoder, Segment
from speech.audio import Floats

_BEHIND, _AHEAD = 15, 100  # parts of the statement in a stretch
_OPENING = 15  # parts that every stretch has, for a reader who starts again
_STEP = 5 * FRAME_RATE  # frames decoded between two looks at the reader's place,
_MARGIN = 25  # in which a quick reader gets through this many parts
_UNSETTLED = 3  # the latest words may yet be heard otherwise, so a new stretch hears them again


class Follower:
    def __init__(
        self, model: AcousticModel, script: Script, arcs: Iterable[Arc[Token]], beam: float = BEAM
    ) -> None:
        self._model, self._script, self._beam = model, script, beam
        self._arcs = defaultdict(list)
        for arc in arcs:
            self._arcs[script.part_at(arc.source)].append(arc)
        self.segments: list[Segment[Token]] = []  # the best path so far
        self._begin_stretch(0)

    def __copy__(self) -> Self:
        """A decoder can neither be copied nor go back, so a copy that is fed hears its stretch again."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _decoder=None, _fed=[*self._fed])
        return twin

    def feed(self, vectors: Floats) -> None:
        for start in range(0, len(vectors), _STEP):
            self._decode(vectors[start : start + _STEP])
            self._keep_up()

    @property
    def has_begun(self) -> bool:
        return bool(self._fed)

    @property
    def is_in_a_pause(self) -> bool:
        return bool(self.segments) and self.segments[-1].phones == PAUSE

    def pass_over(self, frames: int) -> None:
        """Silence before the first sound, which would cost as much to decode as speech."""
        self.segments = [Segment(None, PAUSE, 0, self._end + frames)]
        self._begin_stretch(0)

    def _begin_stretch(self, node: int) -> None:
        """What has been heard so far stands, and the reader goes on from this node."""
        place = self._script.part_at(node)
        terms = [first for _, first, last in self._script.checked_stretches() if first <= place <= last]
        self._parts = {*range(_OPENING), *range(min([place - _BEHIND, *terms]), place + _AHEAD)}
        self._first_node, self._settled, self._began = node, self.segments, self._end
        self._decoder: Decoder[Token] | None = None  # it takes time and memory, so it waits for frames
        self._fed: list[Floats] = []

    @property
    def _end(self) -> int:
        """The frame with which the best path ends."""
        return self.segments[-1].end if self.segments else 0

    def _decode(self, vectors: Floats) -> None:
        if not self._decoder:
            arcs = (arc for part in sorted(self._parts) for arc in self._arcs[part])
            within = (arc for arc in arcs if self._script.part_at(arc.target) in self._parts)
            self._decoder = Decoder(self._model, within, self._beam, start=self._first_node)
            for earlier in self._fed:
                self._decoder.feed(earlier)
        self._fed.append(vectors)
        self._decoder.feed(vectors)
        self.segments = self._settled + [
            replace(segment, start=self._began + segment.start, end=self._began + segment.end)
            for segment in self._decoder.segments()
        ]

    def _words(self) -> list[tuple[int, Slot]]:
        """Those of this stretch, each with its place among the segments."""
        fresh = enumerate(self.segments[len(self._settled) :], len(self._settled))
        return [(index, each.label) for index, each in fresh if isinstance(each.label, Slot)]

    def _keep_up(self) -> None:
        words = self._words()
        if len(words) > _UNSETTLED and min(words[-1][1].part + _MARGIN, self._script.end) not in self._parts:
            node, unsettled = self._settle()
            self._begin_stretch(node)
            self._decode(unsettled)

    def _settle(self) -> tuple[int, Floats]:
        """Forget the latest words. Gives the node before them, and every frame from there on."""
        kept, node = len(self._settled), self._first_node
        if settled := self._words()[:-_UNSETTLED]:
            kept, node = settled[-1][0] + 1, settled[-1][1].target
        self.segments = self.segments[:kept]
        return node, np.concatenate(self._fed)[self._end - self._began :]
