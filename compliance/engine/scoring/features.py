"""Features that tell a word that was said from one that the decoder only made out."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from compliance.engine.decoding.grammar import Insertion, InsertionKind
from compliance.engine.decoding.heard import UNKNOWN_FIT, Heard, Path, evidence, touching
from compliance.engine.decoding.script import Script, Slot
from compliance.engine.scoring.classifiers import Features

_CLEAR_FIT = -2.0
_REPEAT_FIT = -4.0  # a word that comes twice is a true repeat only if it fits this well
_USUAL_FIT, _USUAL_PACE, _USUAL_WORDS = -3.0, 0.1, 3  # assumed of a reader until there are words to go by
_LOOSE_END = 0.2  # seconds of other speech running into a word, beyond which more tells nothing
_TALK_AROUND = 0.2  # beyond this share, talk around a reading is a conversation, and tells nothing more
_BRIEF = 0.07  # seconds: a phone that is not there is given as little time as the model allows
_NEAR = 0.5  # seconds by which two paths may differ on where a word lies


@dataclass(frozen=True)
class SpeakingStyle:
    """How a reader speaks, judged from the whole turn."""

    fit: float
    pace: float  # the log of the seconds for each phone

    @classmethod
    def of(cls, path: Path) -> "SpeakingStyle":
        words = [item for item in path if item.part is not None]
        fits = [word.fit for word in words] + [_USUAL_FIT] * _USUAL_WORDS
        return cls(fmean(fits), median([*map(_pace, words), math.log(_USUAL_PACE)]))


def _pace(word: Heard) -> float:
    return math.log(word.seconds / len(word.phones))


class HypothesisPair:
    """The best paths through one turn: the competitor grammar's, with insertions, and the statement's."""

    def __init__(self, competitor_path: Path, statement_path: Path, names: Sequence[Heard] = ()) -> None:
        self.competitor_path, self.statement_path, self._names = competitor_path, statement_path, names
        self.style = SpeakingStyle.of(statement_path)
        self._competitor_parts = {item.part for item in competitor_path}
        self._ends = [item.end for item in statement_path]

    def beneath(self, item: Heard) -> Path:
        """What the statement path has at the same time."""
        first = bisect(self._ends, item.start)
        last = bisect(self._ends, item.end) + 1
        return [other for other in self.statement_path[first:last] if other.overlap(item) > 0]

    def lies_in_a_name(self, item: Heard) -> bool:
        return any(name.overlap(item) > 0 for name in self._names)

    def overlaps(self, item: Heard) -> dict[int, Heard]:
        """By part, the words that an insertion may be a mishearing of, since they were heard nowhere else."""
        words = {word.part: word for word in self.beneath(item) if word.part is not None}
        return {part: word for part, word in words.items() if part not in self._competitor_parts}

    def objection_features(self, index: int) -> Features:
        """Whether a refusal or negation on the competitor path was said."""
        item = self.competitor_path[index]
        assert isinstance(item.token, Insertion)
        flipped = item.token.kind is InsertionKind.FLIPPED
        beside = touching(self.competitor_path, index)
        overlaps = [(word, word.overlap(item) / item.seconds) for word in self.overlaps(item).values()]
        around = self.competitor_path[max(index - 2, 0) : index + 3]
        neighbour_gain = sum(
            freed.fit - word.fit
            for word in self.beneath(item)
            for freed in around
            if word.part is not None and freed.token == word.token and freed.overlap(word) > -_NEAR
        )
        advantage = sum(share * min(item.fit - word.fit, 4) for word, share in overlaps)
        return {
            "fit": item.fit,
            "alone": not beside,
            "worst_neighbour": min([_CLEAR_FIT, *(_fit_as_statement(other) for other in beside)]),
            "overlap": 0 if flipped else sum(share for _, share in overlaps),
            "advantage": 0 if flipped else advantage,
            "flipped_advantage": advantage if flipped else 0,
            "neighbour_gain": neighbour_gain,
            "reader_fit": self.style.fit,
            "reader_pace": self.style.pace,
        }


def _fit_as_statement(item: Heard) -> float:
    return UNKNOWN_FIT if item.part is None else item.fit


def word_features(script: Script, path: Path, run: range, style: SpeakingStyle) -> Features:
    """Whether a word of the statement, or a run of them, was said."""
    words = path[run.start : run.stop]
    phones = [phone.end - phone.start for word in words for phone in word.phones]
    pace = fmean(map(_pace, words)) - style.pace
    first, last = words[0].part or 0, words[-1].part or 0
    before = path[run.start - 1].part if run.start else -1
    after = path[run.stop].part if run.stop < len(path) else script.end
    beside = [item for end in {run[0], run[-1]} for item in touching(path, end) if item not in words]
    if any(part.guessed for part in script.statement.parts[max(first - 1, 0) : last + 2]):
        before, after, beside = first, last, []  # what lies around may be the name, said another way
    return {
        "evidence": evidence(words),
        "fit": fmean(word.fit for word in words),
        "size": math.sqrt(len(phones)),
        "stretch": max(pace, 0),
        "squeeze": max(-pace, 0),
        "brief_phones": fmean(seconds < _BRIEF for seconds in phones),
        "longest_phone": math.log(max(*phones, _BRIEF)) - style.pace,
        "in_order": (before in (first - 1, first)) + (after in (last, last + 1)),
        "loose_ends": sum(min(item.seconds, _LOOSE_END) for item in beside if item.part is None),
        "reader_fit": style.fit,
        "reader_pace": style.pace,
    }


def reading_features(script: Script, path: Path) -> Features:
    """Whether this is a reading of the statement at all: a few short words can be found in any speech."""
    parts = script.statement.parts
    by_fit = sorted(path, key=lambda item: item.fit)
    best = {item.token: item for item in by_fit if isinstance(item.token, Slot)}
    words = [item for slot, item in best.items() if not parts[slot.part].guessed]
    unheard = {index for index, part in enumerate(parts) if not part.guessed} - {item.part for item in words}
    heard = sum(len(word.phones) for word in words)
    missing = sum(
        len(script.vocabulary.pronunciations(word)[0]) for index in unheard for word in parts[index].ways[0]
    )
    within, around = _other_speech(script, path, best)
    return {
        "evidence": evidence(words),
        "fit": fmean([word.fit for word in words] or [UNKNOWN_FIT]),
        "share_of_statement": heard / (heard + missing or 1),
        "other_speech_within": within,
        "other_speech_around": min(around, _TALK_AROUND),
    }


def _other_speech(script: Script, path: Path, best: dict[Slot, Heard]) -> tuple[float, float]:
    """As a share of the reading, from its first word to its last, and as a share of the turn."""
    ends = sorted(path.index(best[pick(best, key=lambda slot: slot.part)]) for pick in (min, max))
    span = path[ends[0] : ends[1] + 1]
    read = {*best.values(), *(item for item in path if item.part is not None and item.fit >= _REPEAT_FIT)}
    other, part = 0.0, 0
    for item in span:
        part = part if item.part is None else item.part
        may_be_name = any(near.guessed for near in script.statement.parts[part : part + 2])
        other += item.seconds * (item not in read and not may_be_name)
    around = [item for item in path[: ends[0]] + path[ends[1] + 1 :] if item not in read]
    return other / _seconds(span), _seconds(around) / _seconds(path)


def _seconds(path: Path) -> float:
    return sum(item.seconds for item in path)
