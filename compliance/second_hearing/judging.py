"""The rules that say which mismatches are differences. In English, Whisper alone never decides one."""

import json
import math
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from compliance.engine.decoding.script import Script
from compliance.engine.scoring.classifiers import Classifiers, Features
from compliance.engine.statement import Statement
from compliance.second_hearing.features import FeatureExtractor, phone_distance
from compliance.second_hearing.findings import UNCLEAR, Difference, SecondHearing
from compliance.second_hearing.matching import match
from compliance.second_hearing.meaning import Departure, Weight
from compliance.second_hearing.mismatches import Comparison, Mismatch
from compliance.second_hearing.transcription import Transcription
from languages.vocabulary import Vocabulary
from speech.asr.activity import is_speech
from speech.transcript import Transcript, Word

CLASSIFIERS = Path(__file__).with_name("classifiers.json")

# Log odds in the reader's favour. Small words are often misheard, and a reversal must not slip through.
_LENIENCE = {Weight.SMALL: 3.0, Weight.CONTENT: 0.0, Weight.CRITICAL: -3.0, Weight.REVERSAL: -3.0}
_DOUBTED, _DECISIVE = -1.0, 2.5  # a reversal that Whisper hears counts unless the phone model rules it out
_SHORT, _LONG = 12, 48  # words, between which the allowance for length grows
_ACCENTED = 0.25  # of the reader's other words misheard
_SLIGHT, _STRICTNESS = 0.3, 12.0  # a distance in phones, and the log odds for each unit beyond it
_ALIKE = 0.5  # a distance in phones
_BORNE_OUT = -6.0  # the worst fit of a word that is given as heard
_OUTDONE = 1.5  # a frame: a word is not given as heard if the statement's own fits this much better
_STUMBLE = 2  # words by which a false start may differ in length from what it repeats


@cache
def shipped_classifiers(vocabulary: Vocabulary) -> Classifiers:
    """Borrowed phones fit even the right words less well, so they are weighed otherwise."""
    kind = "own phones" if vocabulary.has_own_phones else "borrowed phones"
    return Classifiers(json.loads(CLASSIFIERS.read_text())[kind])


class Judgement:
    """One transcription, set against one statement."""

    def __init__(self, statement: Statement, transcription: Transcription, *, strict: bool = False) -> None:
        """If `strict`, every content word is critical, as in a name that is all of an answer."""
        self._strict = strict
        self._transcription, self._end = transcription, len(statement.parts)
        self._vocabulary = statement.vocabulary
        self._heard = [word.text for word in transcription.words]
        self.comparison = Comparison(transcription, match(Script.of(statement), self._heard))
        self._written = [word.text for word in self.comparison.written]
        self._extractor = FeatureExtractor(self.comparison)
        self.mismatches = list(filter(self._is_audible, self.comparison.mismatches))
        self._unmatched = {j for each in self.mismatches for j in each.heard}

    def disputed(self, mismatch: Mismatch) -> dict[int, Features | None]:
        """Its written words that matter. One has no features if there was no time to say it."""
        return {
            index: self._extractor.said(mismatch, index) if index in self.comparison.placed else None
            for index in mismatch.written
            if self._weight(mismatch, index) is not Weight.NONE
        }

    def extra(self, mismatch: Mismatch) -> dict[int, Features]:
        """Its heard words that matter, and are no false start or repeat."""
        departure = self._departure(mismatch)
        reach = len(mismatch.heard) + _STUMBLE
        nearby = self._written[max(mismatch.written.start - reach, 0) : mismatch.written.stop + reach]
        return {
            index: self._extractor.added(mismatch, index)
            for index in mismatch.heard
            if not departure.is_aside(word := self._heard[index])
            if not any(
                other == word or (other.startswith(word) and not departure.is_negative(word))
                for other in nearby
            )
        }

    def hearing(self, classify: Classifiers) -> SecondHearing:
        differing = [each for each in self.mismatches if self._differs(each, classify)]
        objecting = (self._departure(each).reverses for each in self.mismatches)
        return SecondHearing(
            self._transcription.recogniser.name,
            Transcript(tuple(self._vouched_for(range(len(self._heard))))),
            tuple(map(self._difference, differing)),
            is_plain=not (differing or any(objecting) or self._has_other_speech()),
        )

    def _departure(self, mismatch: Mismatch) -> Departure:
        written, heard = (
            [self._written[i] for i in mismatch.written],
            [self._heard[j] for j in mismatch.heard],
        )
        return Departure(written, heard, self._vocabulary)

    def _is_audible(self, mismatch: Mismatch) -> bool:
        return self._extractor.distance(mismatch) > 0 and not self._departure(mismatch).is_respelling

    def _weight(self, mismatch: Mismatch, index: int) -> Weight:
        weight = self._departure(mismatch).weight_of(self._written[index])
        return Weight.CRITICAL if self._strict and weight is Weight.CONTENT else weight

    def _differs(self, mismatch: Mismatch, classify: Classifiers) -> bool:
        if self._is_beyond_borrowed_phones(mismatch):
            return True
        for index, features in self.disputed(mismatch).items():
            if features is None or not self._was_said(features, self._weight(mismatch, index), classify):
                return True
        departure = self._departure(mismatch)
        for index, features in self.extra(mismatch).items():
            negates = departure.is_negative(self._heard[index]) and departure.reverses
            if classify("added", features) > _LENIENCE[Weight.REVERSAL if negates else Weight.CONTENT]:
                return True
        return False

    def _is_beyond_borrowed_phones(self, mismatch: Mismatch) -> bool:
        """They cannot tell "dos" from "doce", or find a "no" after an n, so there Whisper's word counts."""
        if self._vocabulary.has_own_phones:
            return False
        departure = self._departure(mismatch)
        written, heard = (
            [*filter(departure.is_number, side)] for side in (departure.written, departure.heard)
        )
        if written and heard and written != heard:
            return True
        if any(self._may_be_another_number(departure, number) for number in written):
            return True
        if len(mismatch.written) == len(self._written) and self._extractor.distance(mismatch) > _ALIKE:
            return True  # with no word in common, nothing shows that this is the statement at all
        if not departure.written and any(map(self._may_be_a_negation, departure.heard)):
            return True
        # Where it has lost a whole phrase, Whisper makes up words of every kind.
        return len(mismatch.written) <= 1 and any(
            departure.is_number(word := self._heard[index])
            or (departure.is_negative(word) and departure.reverses)
            for index in self.extra(mismatch)
            if self._transcription.words[index].open.log_chance > _DOUBTED
        )

    def _may_be_a_negation(self, word: str) -> bool:
        """Whisper can write "un" for a quick "non". That matters where no call has listened for one."""
        if self._vocabulary.competitors.negations:
            return False
        phones = self._extractor.phones
        return any(
            phone_distance(phones([word]), phones([each])) <= _ALIKE for each in self._vocabulary.negations
        )

    def _may_be_another_number(self, departure: Departure, number: str) -> bool:
        """Whether what Whisper wrote is as like a rival. A number with no known rivals might be any."""
        heard = self._extractor.phones(departure.heard)

        def distance(word: str) -> float:
            written = [word if each == number else each for each in departure.written]
            return phone_distance(self._extractor.phones(written), heard)

        return min(map(distance, self._vocabulary.rivals_of(number)), default=0) <= distance(number)

    def _was_said(self, features: Features, weight: Weight, classify: Classifiers) -> bool:
        if weight is Weight.REVERSAL and features["log_chance"] < _DOUBTED and features["gain"] < _DECISIVE:
            return False
        # The classifier allows for strong accents. A clear reader is misheard only by a little.
        clarity = max(1 - features["reader_errors"] / _ACCENTED, 0)
        strictness = _STRICTNESS * clarity * max(features["rival_distance"] - _SLIGHT, 0)
        # Each further word is one more chance of a false alarm.
        length = math.log(np.clip(len(self._written), _SHORT, _LONG) / _SHORT)
        return classify("said", features) + _LENIENCE[weight] + length > strictness

    def _difference(self, mismatch: Mismatch) -> Difference:
        words, placed, heard = self.comparison.written, self.comparison.placed, self._transcription.words
        first = words[mismatch.written.start].part if mismatch.written.start < len(words) else self._end
        parts = range(first, words[mismatch.written[-1]].part + 1 if mismatch.written else first)
        spans = [heard[j].frames for j in mismatch.heard] + [
            placed[i].frames for i in mismatch.written if i in placed
        ]
        spans = spans or [word.frames for word in heard[max(mismatch.heard.start - 1, 0) :][:2]] or [range(0)]
        times = self._transcription.times(range(min(s.start for s in spans), max(s.stop for s in spans)))
        said = " ".join(word.text for word in self._vouched_for(mismatch.heard))
        return Difference(
            " ".join(self._departure(mismatch).written), "" if said == UNCLEAR else said, parts, *times
        )

    def _vouched_for(self, indices: range) -> Iterator[Word]:
        """Whisper's words. One that the statement lacks must be borne out by the phone model."""
        heard = self._transcription.words

        def is_clear(index: int) -> bool:
            word = heard[index]
            return index not in self._unmatched or (
                self._extractor.fit(word) > _BORNE_OUT
                and self._extractor.gain(word.frames) < _OUTDONE * len(word.frames)
            )

        for clear, group in groupby(indices, is_clear):
            words = [heard[index] for index in group]
            if clear:
                yield from (Word(word.text, *self._transcription.times(word.frames)) for word in words)
            else:
                yield Word(
                    UNCLEAR, *self._transcription.times(range(words[0].frames.start, words[-1].frames.stop))
                )

    def _has_other_speech(self) -> bool:
        """Whether a syllable lies outside the statement's words. Whisper may pass over a lone "no"."""
        chances = self._transcription.frames.speech.copy()
        for word in self.comparison.placed.values():
            chances[word.frames] = 0
        return bool(np.any(is_speech(chances)))
