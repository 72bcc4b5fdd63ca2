"""What a network learns from: the corpus, labelled, on many lines, and varied afresh in each epoch."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from speech.asr.acoustic_model import FOLDER, AcousticModel, shipped_model
from speech.asr.sphinx_files import Integers, ModelDefinition
from speech.corpus import Corpus
from training.acoustic.augmentation import Example, Filterbank, called, no_speech, varied
from training.acoustic.labels import relabel
from training.acoustic.stock_model import StockAligner, tying_of

LINES = 10  # simulated calls made from each recording
FOLDS = 3

_SPOKEN_DIGITS = "an4"  # the source that is heard twice in each epoch, since numbers matter most

Labels = dict[str, Integers]  # for each recording, the state of every 10 ms


def stock_labels(corpus: Corpus) -> Labels:
    aligner = StockAligner()
    return {
        name: aligner.states(corpus.samples(name), row["text"].split())
        for name, row in tqdm(corpus.recordings.items(), "Aligning")
    }


def relabelled(corpus: Corpus, model: AcousticModel, labels: Labels) -> Labels:
    return {
        name: relabel(model, corpus.samples(name), row["text"].split(), labels[name])
        for name, row in corpus.recordings.items()
    }


def shipped_tying() -> Integers:
    return tying_of(ModelDefinition.read(FOLDER / "mdef"))


def shipped_labels(corpus: Corpus) -> Labels:
    tied = shipped_tying()
    return relabelled(corpus, shipped_model(), {name: tied[s] for name, s in stock_labels(corpus).items()})


def folds(corpus: Corpus) -> Iterator[list[str]]:
    """The recordings, in groups that share no speaker."""
    speakers = sorted({row["speaker"] for row in corpus.recordings.values()})
    for fold in range(FOLDS):
        yield [name for name, row in corpus.recordings.items() if row["speaker"] in speakers[fold::FOLDS]]


@dataclass(frozen=True)
class Dataset:
    calls: list[tuple[str, list[Example]]]  # each recording's name, and what its lines made of it
    noises: list[Example]
    rng: np.random.Generator

    @classmethod
    def of(
        cls, corpus: Corpus, labels: Labels, bands: Filterbank, rng: np.random.Generator, lines: int = LINES
    ) -> "Dataset":
        calls = [
            (name, [called(corpus.samples(name), states, bands, rng) for _ in range(lines)])
            for name, states in tqdm(labels.items(), "Simulating lines")
        ]
        twice = [call for call in calls if corpus.recordings[call[0]].get("source") == _SPOKEN_DIGITS]
        return cls(calls + twice, [no_speech(bands, rng) for _ in range(2 * len(calls))], rng)

    def without(self, names: Collection[str]) -> "Dataset":
        return Dataset([call for call in self.calls if call[0] not in names], self.noises, self.rng)

    def next_epoch(self) -> Iterator[Example]:
        choices = [examples for _, examples in self.calls] + [self.noises] * (len(self.calls) // 8)
        return varied([examples[self.rng.integers(len(examples))] for examples in choices], self.rng)

    def counts(self, states: int) -> Integers:
        """How many frames each state has in an epoch."""
        return np.bincount(np.concatenate([turn.states for turn in self.next_epoch()]), minlength=states)
