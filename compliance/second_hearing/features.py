"""What tells a word that was changed, left out or added from one that Whisper only misheard."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from compliance.engine.scoring.classifiers import Features
from compliance.second_hearing.mismatches import Comparison, Mismatch
from compliance.second_hearing.transcription import HeardWord
from speech.asr.acoustic_model import Phones

_MANNERS = (
    "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW",
    "P T K B D G",
    "F V TH DH S Z HH",
    "SH ZH CH JH",
    "M N NG",
    "L R W Y",
)
_MANNER = {phone: group for group in _MANNERS for phone in group.split()}
_ADDED_PHONE, _LIKE_PHONE = 0.8, 0.5  # beside 1 for a phone of another manner
_USUAL_FIT, _USUAL_PACE, _USUAL_CONFIDENCE = -3.0, 1.6, -0.5  # assumed until there are words to go by
_UNLIKELIEST = -12.0  # a lower log chance says that the word makes no sense, not that it was not said
_EDGE = 3  # frames by which two alignments may differ


class FeatureExtractor:
    """The features for each word of one comparison."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._sounds = comparison, comparison.transcription.vocabulary.sounds
        self._heard_scores = comparison.transcription.scores
        self._gains = comparison.scores - self._heard_scores  # of the statement over the open transcript
        matched = [
            comparison.heard[word.heard_at] for word in comparison.written if word.heard_at is not None
        ]
        self._matched = len(matched)
        self._fit = fmean([*map(self.fit, matched), _USUAL_FIT, _USUAL_FIT])
        self._pace = median([*(_pace(word.frames, word.phones) for word in matched), _USUAL_PACE])
        self._confidence = fmean([*(max(w.open.log_chance, -4) for w in comparison.heard), _USUAL_CONFIDENCE])

    def fit(self, word: HeardWord) -> float:
        return float(self._heard_scores[word.frames].mean())

    def gain(self, frames: range) -> float:
        """How much better the statement fits these frames than the open transcript does."""
        return float(self._gains[max(frames.start - _EDGE, 0) : frames.stop + _EDGE].sum())

    def distance(self, mismatch: Mismatch) -> float:
        """From 0, where both sides sound the same, to about 1."""
        written = self.phones(self._comparison.written[i].text for i in mismatch.written)
        return phone_distance(written, self.phones(self._comparison.heard[j].text for j in mismatch.heard))

    def phones(self, words: Iterable[str]) -> list[str]:
        return [phone for word in words for phone in self._sounds(word)[0]]

    def said(self, mismatch: Mismatch, index: int) -> Features:
        """Whether a written word, which has been placed, was said after all."""
        comparison, word = self._comparison, self._comparison.placed[index]
        over = [each for each in comparison.heard if _lie_together(each.frames, word.frames)]
        spans = [word.frames, *(each.frames for each in over)]
        around = range(min(span.start for span in spans), max(span.stop for span in spans))
        pace = _pace(word.frames, word.phones) - self._pace
        written = sum(len(self._sounds(comparison.written[i].text)[0]) for i in mismatch.written)
        heard = sum(len(comparison.heard[j].phones) for j in mismatch.heard)
        return {
            "log_chance": max(word.log_chance, _UNLIKELIEST),
            "rival_chance": _squashed(fmean([each.open.log_chance for each in over] or [-2])),
            "fit": float(comparison.scores[word.frames].mean()),
            "gain": _squashed(self.gain(around)),
            "own_gain": _squashed(float(self._gains[word.frames].sum())),
            "gain_by_frame": float(self._gains[word.frames].mean()),
            "distance": self.distance(mismatch),
            "rival_distance": phone_distance(word.phones, [phone for each in over for phone in each.phones]),
            "squeeze": max(-pace, 0),
            "stretch": max(pace, 0),
            "size": math.sqrt(len(word.phones)),
            "speech": float(comparison.transcription.frames.speech[word.frames].mean()),
            "shortfall": max(math.log((written + 2) / (heard + 2)), 0),
            "breadth": math.log(len(mismatch.written)),
            **self._reader(mismatch),
        }

    def added(self, mismatch: Mismatch, index: int) -> Features:
        """Whether a heard word was said, though the statement does not have it."""
        word, placed = self._comparison.heard[index], self._comparison.placed
        taken = sum(_overlap(placed[i].frames, word.frames) for i in mismatch.written if i in placed)
        return {
            "log_chance": _squashed(word.open.log_chance),
            "fit": self.fit(word),
            "gain": _squashed(self.gain(word.frames)),
            "gain_by_frame": float(self._gains[word.frames].mean()),
            "size": math.sqrt(len(word.phones)),
            "taken": taken / len(word.frames),
            "is_alone": not mismatch.written,
            **self._reader(mismatch),
        }

    def _reader(self, mismatch: Mismatch) -> Features:
        others = len(self._comparison.written) - len(mismatch.written)
        return {
            "reader_fit": self._fit,
            "reader_confidence": self._confidence,
            "reader_errors": (others - self._matched + 1) / (others + 4),
        }


def phone_distance(first: Sequence[str], second: Sequence[str]) -> float:
    """Their edit distance, as a share of the longer."""
    row = [_ADDED_PHONE * count for count in range(len(second) + 1)]
    for phone in first:
        above, row = row, [row[0] + _ADDED_PHONE]
        for place, other in enumerate(second):
            change = 0 if phone == other else _LIKE_PHONE if _MANNER[phone] == _MANNER[other] else 1
            row.append(min(above[place] + change, min(above[place + 1], row[-1]) + _ADDED_PHONE))
    return row[-1] / max(len(first), len(second))


def _pace(frames: range, phones: Phones) -> float:
    return math.log(len(frames) / len(phones))


def _overlap(first: range, second: range) -> int:
    return max(min(first.stop, second.stop) - max(first.start, second.start), 0)


def _lie_together(first: range, second: range) -> bool:
    return _overlap(first, second) > min(len(first), len(second)) / 3


def _squashed(value: float) -> float:
    return math.copysign(math.log1p(abs(value)), value)
