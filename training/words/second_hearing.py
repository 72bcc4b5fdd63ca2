"""Fits the second hearing's classifiers, on readings whose statements were changed in known ways."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from compliance.second_hearing.features import phone_distance
from compliance.second_hearing.judging import CLASSIFIERS, Judgement
from compliance.second_hearing.transcription import Transcription, transcribe
from compliance.statements import parse_spoken
from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.vocabulary import Vocabulary
from speech.corpus import Corpus
from speech.lines import simulate_line
from speech.word_model import OpenModel, WordModel
from training.words.classifiers import Examples, fit

# How often the answer may be a false yes. The phone model knows the training speakers, so the threshold for
# "said" is set by the words that they did not say, which fit no better for that.
FALSE_YES = {"said": 0.11, "added": 0.005}

_LINES = {"speechocean": 2}  # accents cause most errors, and the corpus has few
_APART = 6  # words between two changes, so that each has true neighbours
_CANDIDATES = 60  # from which a word that sounds alike is picked


class Trial(NamedTuple):
    judgement: Judgement
    unsaid: frozenset[int] = frozenset()  # parts of the statement
    added: frozenset[str] = frozenset()  # words that the statement lacks


def build(corpus: Corpus, word_model: WordModel, open_model: OpenModel) -> None:
    rng = np.random.default_rng(0)
    texts: dict[str, list[str]] = defaultdict(list)
    for row in corpus.recordings.values():
        texts[row["source"]] += row["text"].split()
    heard = (
        (row, transcribe(simulate_line(corpus.samples(name), rng), ENGLISH, open_model, word_model))
        for name, row in tqdm(corpus.recordings.items(), "Hearing readings")
        for _ in range(_LINES.get(row["source"], 1))
    )
    tried = (trial for row, each in heard for trial in trials(row["text"], texts[row["source"]], each, rng))
    learn("own phones", gather(tried))


def learn(kind: str, examples: dict[str, Examples]) -> None:
    weights = {question: fit(examples[question], rate) for question, rate in FALSE_YES.items()}
    CLASSIFIERS.write_text(json.dumps(json.loads(CLASSIFIERS.read_text()) | {kind: weights}, indent=2) + "\n")


def trials(
    text: str, others: list[str], transcription: Transcription, rng: np.random.Generator
) -> Iterator[Trial]:
    """`others` are the running words of texts like this one."""
    language = transcription.vocabulary
    said = list(parse_spoken(text, language).words)
    vocabulary = [word for word in others if language.is_content(word) and len(word) > 2 and word not in said]

    def against(words: list[str]) -> Judgement:
        return Judgement(parse_spoken(" ".join(words), language), transcription)

    def any_word(place: int) -> str:
        return str(rng.choice(vocabulary))

    def likely_word(place: int) -> str:
        """A real statement makes sense, so Whisper must not learn to go by nonsense alone."""
        following = {second for first, second in pairwise(others) if place and first == said[place - 1]}
        return str(rng.choice([word for word in vocabulary if word in following] or vocabulary))

    def like_word(place: int) -> str:
        unlike = {
            w: phone_distance(language.sounds(w)[0], language.sounds(said[place])[0])
            for w in rng.choice(vocabulary, _CANDIDATES).tolist()
        }
        return min(filter(unlike.get, unlike), key=unlike.__getitem__)

    yield Trial(against(said))
    for choose in (any_word, likely_word, like_word):
        if places := _spread(said, language, rng)[:2]:
            yield Trial(
                against([choose(n) if n in places else word for n, word in enumerate(said)]),
                frozenset(places),
            )
    if places := _spread(said, language, rng)[:2]:
        yield Trial(
            against([w for n, w in enumerate(said) if n not in places]),
            added=frozenset(said[n] for n in places),
        )
        start = rng.integers(len(others) - 4)
        phrase = parse_spoken(" ".join(others[start : start + rng.choice([1, 4])]), language).words
        unread = range(places[0], places[0] + len(phrase))
        yield Trial(against([*said[: places[0]], *phrase, *said[places[0] :]]), frozenset(unread))


def _spread(words: list[str], language: Vocabulary, rng: np.random.Generator) -> list[int]:
    chosen: list[int] = []
    for place in rng.permutation(
        [n for n, word in enumerate(words) if language.is_content(word) and len(word) > 2]
    ):
        if all(abs(place - other) > _APART for other in chosen):
            chosen.append(int(place))
    return chosen


def gather(trials: Iterable[Trial]) -> dict[str, Examples]:
    said, added = Examples(), Examples()
    for judgement, unsaid, extra in trials:
        written, heard = judgement.comparison.written, judgement.comparison.heard
        disputed = {
            written[i].part: features
            for each in judgement.mismatches
            for i, features in judgement.disputed(each).items()
            if features and judgement.comparison.transcription.vocabulary.is_content(written[i].text)
        }
        candidates = [
            (heard[j].text, features)
            for each in judgement.mismatches
            for j, features in judgement.extra(each).items()
        ]
        said.no += [[disputed[part]] for part in sorted(unsaid & disputed.keys())]
        added.yes += [features for word, features in candidates if word in extra]
        if not (unsaid or extra):
            said.yes += disputed.values()
            added.no.append([features for _, features in candidates])
    return {"said": said, "added": added}
