"""The rules that turn what was heard into a verdict."""

import math
from collections import defaultdict
from collections.abc import Iterator

from compliance.engine.grammar import Intruder, Kind
from compliance.engine.hearing import Fit, Heard, neighbours
from compliance.engine.rivals import NUMBERS
from compliance.engine.script import Script, Slot
from compliance.engine.statement import Part
from compliance.engine.verdict import Reason, TermResult, Verdict
from compliance.engine.vocabulary import ASSENT, NEGATIONS, is_content
from speech.transcript import Transcript, Word

_UNREAD_WORDS = 3  # more than this, left off the end, is stopping early
_WORDS_PER_SECOND = 4
_TOUCHING = 0.05  # seconds


class Reading:
    """What a caller said, set against the script."""

    def __init__(self, script: Script, heard: list[Heard]) -> None:
        self._script = script
        self._parts = script.statement.parts
        self._heard = heard
        self._read = {
            index: item.token
            for index, item in enumerate(heard)
            if isinstance(item.token, Slot) and item.fit >= Fit.WORD
        }
        self._intruders = {i: item.token for i, item in enumerate(heard) if isinstance(item.token, Intruder)}
        self._from_node = defaultdict(list)
        for index, slot in self._read.items():
            self._from_node[slot.source].append(index)

    def verdict(self, min_share: float) -> Verdict:
        checked = [index for index, part in enumerate(self._parts) if not part.guessed]
        content = [index for index in checked if any(map(is_content, self._parts[index].ways[0]))] or checked
        count = sum(map(self._part_heard, content))
        missed = {term for term, *nodes in self._script.checked_stretches() if not self._exact(term, *nodes)}
        statement = self._script.statement
        terms = tuple(
            TermResult(" ".join(statement.term(term).words), term not in missed)
            for term in range(statement.term_count)
        )
        faults = {
            Reason.REFUSAL: self.refused(),
            Reason.STOPPED_EARLY: self._stopped_early(),
            Reason.TOO_FEW_WORDS: count < min_share * len(content) - 1e-9 or self._scattered(),
            Reason.NEGATION: self._negation_changed(),
            Reason.TERM_MISSED: bool(missed),
        }
        reason = next((reason for reason, found in faults.items() if found), Reason.ACCEPTED)
        return Verdict(reason, self._transcript(), count, len(content), terms)

    def refused(self) -> bool:
        """A refusal outright, or a negation outside the reading or before a word of assent."""
        first = min(self._read, default=len(self._heard))
        last = max((i for i, slot in self._read.items() if slot.target == self._script.end), default=math.inf)
        for index, intruder in self._intruders.items():
            before_assent = index + 1 in self._read and self._read[index + 1].text in ASSENT
            refusing = intruder.kind is Kind.NEGATION and (before_assent or not first < index < last)
            if refusing or intruder.kind is Kind.REFUSAL:
                return True
        return False

    def _runs(self, first: int, last: int) -> Iterator[range]:
        """Where in the turn the words from one node to another were read with nothing between them."""
        for start in self._from_node[first]:
            end, node = start, first
            while node != last and end in self._read and self._read[end].source == node:
                end, node = end + 1, self._read[end].target
            if node == last:
                yield range(start, end)

    def _part_heard(self, part: int) -> bool:
        return any(self._runs(part, part + 1))

    def _exact(self, term: int, first: int, last: int) -> bool:
        """The term's last whole reading counts, unless a number runs into it or a rival follows."""
        runs = list(self._runs(first, last))
        if not runs:
            return False
        run = runs[-1]
        contested = any(i >= run.start - 1 and rival.term == term for i, rival in self._intruders.items())
        return self._evidence(run) >= Fit.TERM_EVIDENCE and not contested and not self._number_doubled(run)

    def _evidence(self, run: range) -> float:
        """Summed over phones, since a short word fits by chance more easily, or fits part of a longer one."""
        touching = {item for end in (run[0], run[-1]) for item in neighbours(self._heard, end, _TOUCHING)}
        loose_ends = sum(not isinstance(item.token, Slot) for item in touching)
        fits = sum((word.fit - Fit.TERM) * len(word.phones) for word in self._heard[run.start : run.stop])
        return fits - loose_ends * Fit.LOOSE_END

    def _number_doubled(self, run: range) -> bool:
        """Saying "five five one" may be a stammer, but it is not "five one"."""
        joints = ((run.start - 1, run.start), (run.stop - 1, run.stop))
        pairs = [(self._read[a], self._read[b]) for a, b in joints if a in self._read and b in self._read]
        return any({a.text, b.text} <= NUMBERS and b.part <= a.part for a, b in pairs)

    def _negation_changed(self) -> bool:
        said = {slot.part for slot in self._read.values() if slot.text in NEGATIONS}
        dropped = any(_negates(part) and index not in said for index, part in enumerate(self._parts))
        return dropped or any(word.kind in (Kind.NEGATION, Kind.FLIPPED) for word in self._intruders.values())

    def _scattered(self) -> bool:
        """Whether the words were only picked out of other speech, as a few short ones always can be."""
        if not self._read:
            return False
        # Talk on either side may hold stray matches, so take the best first word and the best last one.
        first = max(self._read, key=lambda index: (-self._read[index].part, self._heard[index].fit))
        last = max(self._read, key=lambda index: (self._read[index].part, self._heard[index].fit))
        surplus, part = 0.0, 0
        for index in range(min(first, last), max(first, last) + 1):
            item, slot = self._heard[index], self._read.get(index)
            part = slot.part if slot else part
            may_be_name = any(near.guessed for near in self._parts[part : part + (1 if slot else 2)])
            if not may_be_name:
                surplus += (item.end - item.start) * ((item.fit if slot else Fit.WORD) - Fit.READING)
        return surplus < 0

    def _stopped_early(self) -> bool:
        if not self._read:
            return False
        furthest = max(self._read, key=lambda index: self._read[index].part)
        unread = sum(not part.guessed for part in self._parts[self._read[furthest].part + 1 :])
        said_since = sum(item.end - item.start for item in self._heard[furthest + 1 :])
        return unread - said_since * _WORDS_PER_SECOND > _UNREAD_WORDS

    def _transcript(self) -> Transcript:
        words = []
        for index, item in enumerate(self._heard):
            guessed = isinstance(item.token, Slot) and self._parts[item.token.part].guessed
            if item.token and (guessed or index in self._read or index in self._intruders):
                words.append(Word(item.token.text, item.start, item.end, item.phones, checked=not guessed))
        return Transcript(tuple(words))


def _negates(part: Part) -> bool:
    return all(not NEGATIONS.isdisjoint(way) for way in part.ways)
