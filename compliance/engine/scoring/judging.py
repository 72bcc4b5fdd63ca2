"""The rules that turn what was heard into a verdict."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

from compliance.engine.decoding.grammar import Insertion, InsertionKind
from compliance.engine.decoding.heard import Path
from compliance.engine.decoding.script import Script, Slot
from compliance.engine.scoring.classifiers import Classifiers, Question
from compliance.engine.scoring.features import SpeakingStyle, reading_features, word_features
from compliance.engine.statement import Part
from compliance.engine.verdict import Reason, TermResult, Verdict
from speech.transcript import Transcript, Word

_UNREAD_WORDS = 3  # more than this, left off the end, is stopping early
_WORDS_PER_SECOND = 4
_WORST_FIT = -8.0  # for a word to count,
_BELOW_READER = 4.0  # which must also fit within this of the reader's other words
_WORST_TERM_FIT = -6.0  # whatever else speaks for it
_PLAINLY = 1.0  # a rival that fits within this of the reader's other words was plainly said
_DIGITS_PER_SLIP = 8  # a string of three digits may hold one unclear slip, and one more for each of these
_LENIENCE = 3.0  # log odds, for a word that has other safeguards
_NEGATION_DROPPED, _NEGATION_DOUBTFUL = -3.5, -0.5  # log odds


class Reading:
    """What a caller said, set against the script."""

    def __init__(self, script: Script, heard: Path, classifiers: Classifiers) -> None:
        self._classifiers = classifiers
        self._script, self._vocabulary = script, script.vocabulary
        self._parts = script.statement.parts
        self._heard = heard
        self._style = SpeakingStyle.of(heard)
        worst = max(_WORST_FIT, self._style.fit - _BELOW_READER)
        self._read = {
            index: item.token
            for index, item in enumerate(heard)
            if isinstance(item.token, Slot) and item.fit >= worst
        }
        self._insertions = {
            i: item.token for i, item in enumerate(heard) if isinstance(item.token, Insertion)
        }
        self._from_node = defaultdict(list)
        for index, slot in self._read.items():
            self._from_node[slot.source].append(index)

    def verdict(self, min_share: float) -> Verdict:
        checked = [index for index, part in enumerate(self._parts) if not part.guessed]
        content = [
            index for index in checked if any(map(self._vocabulary.is_content, self._parts[index].ways[0]))
        ] or checked
        count = sum(map(self._part_heard, content))
        missed = {term for term, *nodes in self._script.checked_stretches() if not self._exact(term, *nodes)}
        statement = self._script.statement
        terms = tuple(
            TermResult(" ".join(statement.term(term).words), term not in missed)
            for term in range(statement.term_count)
        )
        too_few = count < min_share * len(content) - 1e-9
        faults = {
            Reason.REFUSAL: self._refused(),
            Reason.STOPPED_EARLY: self._stopped_early(),
            Reason.TOO_FEW_WORDS: too_few or self._scattered() or self._other_digits(),
            Reason.NEGATION: self._negation_changed(),
            Reason.TERM_MISSED: bool(missed),
        }
        reason = next((reason for reason, found in faults.items() if found), Reason.ACCEPTED)
        doubt = self._faintest_negation <= _NEGATION_DOUBTFUL
        return Verdict(reason, self._transcript(), count, len(content), terms, may_have_objected=doubt)

    def _refused(self) -> bool:
        """A refusal outright, or a negation outside the reading or before a word of assent."""
        first = min(self._read, default=len(self._heard))
        last = max((i for i, slot in self._read.items() if slot.target == self._script.end), default=math.inf)
        for index, insertion in self._insertions.items():
            before_assent = index + 1 in self._read and self._read[index + 1].text in self._vocabulary.assent
            refusing = insertion.kind is InsertionKind.NEGATION and (
                before_assent or not first < index < last
            )
            if refusing or insertion.kind is InsertionKind.REFUSAL:
                return True
        return not self._vocabulary.dissent.isdisjoint(self._opposites())

    def _plainly_said(self, index: int) -> bool:
        return self._heard[index].fit >= self._style.fit - _PLAINLY

    def _opposites(self) -> list[str]:
        """The words that plainly reversed a term. An unclear one only makes it a missed term."""
        insertions = self._insertions.items()
        return [
            word.text
            for i, word in insertions
            if word.kind is InsertionKind.OPPOSITE and self._plainly_said(i)
        ]

    def _other_digits(self) -> bool:
        """Digits are too few and too alike for a count: most strings hold much of some other string."""
        for digits in set(self._script.digit_strings.values()):
            rivals = [index for index, rival in self._insertions.items() if rival.digits == digits]
            unheard = sum(not self._part_heard(part) for part in digits)
            slips = 1 + (len(digits) - 3) // _DIGITS_PER_SLIP
            if any(map(self._plainly_said, rivals)) or max(len(rivals), unheard - 1) > slips:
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
        contested = any(i >= run.start - 1 and rival.term == term for i, rival in self._insertions.items())
        return not contested and not self._number_doubled(run) and self._clearly_said(run)

    def _clearly_said(self, run: range) -> bool:
        """The whole must stand, and so must each word, unless it is a small one or has beaten its rivals."""
        texts = [self._read[index].text for index in run]
        for index, text in zip(run, texts, strict=True):
            lenience = (
                _LENIENCE if self._vocabulary.rivals_of(text) or not self._vocabulary.is_content(text) else 0
            )
            if len(run) > 1 and self._log_odds(range(index, index + 1)) + lenience <= 0:
                return False
        # Said alone, any word can be stretched to fit: no neighbour holds it in its place.
        lone = all(part.term == 0 for part in self._parts) and not all(map(self._vocabulary.rivals_of, texts))
        fit = fmean(self._heard[index].fit for index in run)
        return self._log_odds(run, "lone term" if lone else "word") > 0 and fit > _WORST_TERM_FIT

    def _log_odds(self, run: range, question: Question = "word") -> float:
        return self._classifiers(question, word_features(self._script, self._heard, run, self._style))

    def _number_doubled(self, run: range) -> bool:
        """Saying "five five one" may be a stammer, but it is not "five one"."""
        joints = ((run.start - 1, run.start), (run.stop - 1, run.stop))
        pairs = [(self._read[a], self._read[b]) for a, b in joints if a in self._read and b in self._read]
        return any({a.text, b.text} <= self._vocabulary.numbers and b.part <= a.part for a, b in pairs)

    def _negation_changed(self) -> bool:
        added = any(
            word.kind in (InsertionKind.NEGATION, InsertionKind.FLIPPED) for word in self._insertions.values()
        )
        return added or bool(self._opposites()) or self._faintest_negation <= _NEGATION_DROPPED

    @cached_property
    def _faintest_negation(self) -> float:
        """The odds of the statement's own negation that was heard worst."""
        best = {index: -math.inf for index, part in enumerate(self._parts) if self._negates(part)}
        for index, slot in self._read.items():
            if slot.part in best and slot.text in self._vocabulary.negations:
                best[slot.part] = max(best[slot.part], self._log_odds(range(index, index + 1)))
        return min(best.values(), default=math.inf)

    def _scattered(self) -> bool:
        """Whether the words were only picked out of other speech."""
        if not self._read:
            return False
        features = reading_features(self._script, self._heard)
        return features["other_speech_within"] > 0.5 or self._classifiers("reading", features) <= 0

    def _stopped_early(self) -> bool:
        if not self._read:
            return False
        furthest = max(self._read, key=lambda index: self._read[index].part)
        unread = sum(not part.guessed for part in self._parts[self._read[furthest].part + 1 :])
        said_since = sum(item.seconds for item in self._heard[furthest + 1 :])
        return unread - said_since * _WORDS_PER_SECOND > _UNREAD_WORDS

    def _transcript(self) -> Transcript:
        words = []
        for index, item in enumerate(self._heard):
            guessed = isinstance(item.token, Slot) and self._parts[item.token.part].guessed
            inserted = index in self._insertions and not self._is_premature_rival(index)
            if item.token and (guessed or index in self._read or inserted):
                words.append(Word(item.token.text, item.start, item.end, item.phones, checked=not guessed))
        return Transcript(tuple(words))

    def _is_premature_rival(self, index: int) -> bool:
        """Talk before the reading can sound like a rival of a term that the reader has yet to reach."""
        insertion, first = self._insertions[index], min(self._read, default=0)
        if insertion.kind is not InsertionKind.RIVAL or insertion.term is None or index >= first:
            return False
        return all(part.term != insertion.term for part in self._parts[: self._read[first].part + 1])

    def _negates(self, part: Part) -> bool:
        return all(not self._vocabulary.negations.isdisjoint(way) for way in part.ways)
