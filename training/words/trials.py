"""Readings with known answers, made by changing the text that a speaker was supposed to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from compliance.engine.decoding.grammar import Cost, Insertion, InsertionKind, competitor_grammar, saying
from compliance.engine.decoding.script import Script
from compliance.engine.decoding.second_pass import second_pass
from compliance.engine.scoring.features import HypothesisPair
from compliance.statements import parse_spoken
from languages.en.vocabulary import AFFIRMED, NEGATED, NEGATIONS
from languages.en.vocabulary import VOCABULARY as ENGLISH
from speech.asr.acoustic_model import AcousticModel
from speech.asr.decoder import Decoder
from speech.asr.pronunciation import is_known, pronunciations
from speech.asr.rescoring import Rescorer, rescored
from speech.audio import Floats, Samples, silence
from speech.lines import simulate_line
from training.words.readers import Reader, could_be_term

_APART = 5  # words between two changes, so that each has true neighbours
_TERMS = 3  # said alone, from each call
_OPPOSITES = NEGATED | AFFIRMED


@dataclass(frozen=True)
class Trial:
    script: Script
    paths: HypothesisPair
    wrong_parts: frozenset[int] = frozenset()  # words of the script that were not said
    objections: frozenset[str] = frozenset()  # words that were said, though the script lacks them


@dataclass(frozen=True)
class HeldOutModel:
    """Networks that do not know the reader's voice."""

    model: AcousticModel
    rescorer: Rescorer | None = None

    def vectors(self, samples: Samples) -> Floats:
        return rescored(self.model, self.rescorer, samples).vectors


@dataclass(frozen=True)
class SimulatedCall:
    """One reader on one line."""

    held_out: HeldOutModel
    reader: Reader
    rng: np.random.Generator

    @cached_property
    def _vectors(self) -> Floats:
        return self._through_a_line(self.reader.samples)

    def against(self, words: list[str]) -> Trial:
        return Trial(*self._hear(words, self._vectors))

    def with_wrong_words(self, vocabulary: list[str]) -> Trial:
        words = list(self.reader.words)
        places = self._spread(
            [n for n, word in enumerate(words) if is_known(word) and ENGLISH.is_content(word)]
        )
        for place in places:
            words[place] = next(w for w in self.rng.choice(vocabulary, 50).tolist() if w not in words)
        return Trial(*self._hear(words, self._vectors), wrong_parts=frozenset(places))

    def with_added_words(self) -> Trial:
        """The corpus has few negations, so other short words play the part too."""
        words = self.reader.words
        places = self._spread([*self._short_words(), *(n for n, w in enumerate(words) if w in _OPPOSITES)])
        added = {words[n] for n in places if words[n] not in _OPPOSITES}
        script = [
            _OPPOSITES[word] if n in places else word
            for n, word in enumerate(words)
            if n not in places or word in _OPPOSITES
        ]
        return Trial(
            *self._hear(script, self._vectors, *added), objections=frozenset(words[n] for n in places)
        )

    def with_a_word_alone(self) -> Iterator[Trial]:
        """A short word leaves its place, and stands between pauses somewhere else."""
        reader, rng = self.reader, self.rng
        for place in self._spread(self._short_words())[:1]:
            word = reader.words[place]
            pieces = [reader.cut(n, n) for n in range(len(reader.words))]
            alone = np.concatenate([silence(rng.uniform(0.1, 0.4)), pieces.pop(place), silence(0.3)])
            pieces.insert(rng.choice([0, int(rng.integers(len(pieces))), len(pieces)]), alone)
            script = reader.words[:place] + reader.words[place + 1 :]
            vectors = self._through_a_line(np.concatenate(pieces))
            yield Trial(*self._hear(script, vectors, word), objections=frozenset([word]))

    def with_terms_alone(self, vocabulary: list[str]) -> Iterator[Trial]:
        """As when a missed term is asked for again: each word against itself, and against another."""
        words = self.reader.words
        for place in self.rng.permutation([n for n, word in enumerate(words) if could_be_term(word)])[
            :_TERMS
        ]:
            vectors = self._through_a_line(self.reader.cut(place, place))
            yield Trial(*self._hear([words[place]], vectors))
            wrong = [word for word in self.rng.choice(vocabulary, 3).tolist() if word != words[place]]
            yield from (Trial(*self._hear([word], vectors), wrong_parts=frozenset([0])) for word in wrong)

    def _short_words(self) -> list[int]:
        words = self.reader.words
        return [
            n
            for n, word in enumerate(words)
            if ENGLISH.is_content(word) and len(word) > 1 and words.count(word) == 1 and is_known(word)
            if 2 <= len(pronunciations(word)[0]) <= 4
        ]

    def _spread(self, places: list[int]) -> list[int]:
        """Some of the places, well apart, with any real negation first."""
        chosen: list[int] = []
        for place in sorted(
            self.rng.permutation(places), key=lambda n: self.reader.words[n] not in NEGATIONS
        ):
            if all(abs(place - other) > _APART for other in chosen):
                chosen.append(int(place))
        return chosen

    def _through_a_line(self, samples: Samples) -> Floats:
        padded = np.concatenate([silence(0.3), samples, silence(0.3)])
        return self.held_out.vectors(simulate_line(padded, self.rng))

    def _hear(self, words: list[str], vectors: Floats, *refusals: str) -> tuple[Script, HypothesisPair]:
        script = Script.of(parse_spoken(" ".join(words)))
        planted = (
            saying(script, Insertion(word, InsertionKind.REFUSAL), node, node, Cost.INTERRUPTION)
            for word in sorted(refusals)
            for node in script.leaving
        )
        decoder = Decoder(self.held_out.model, chain(competitor_grammar(script), *planted))
        decoder.feed(vectors)
        return script, second_pass(script, self.held_out.model, vectors, decoder.segments())
