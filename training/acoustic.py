"""Trains the telephone acoustic model: about 20 minutes of one core, and it needs PyTorch."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from speech.acoustic_model import FOLDER, AcousticModel, shipped_model
from speech.corpus import Corpus
from speech.sphinx_files import Integers, ModelDefinition
from training.acoustic_examples import Example, called, no_speech, varied
from training.acoustic_export import export
from training.acoustic_labels import relabel
from training.acoustic_network import Network, train
from training.acoustic_stock import StockAligner, phones_of, tie_states, tying_of

ROUNDS = (60, 45, 30)  # passes over the corpus; the network labels it afresh after each round
LINES = 10  # simulated calls made from each recording for each round
FOLDS = 3
FOLD_PASSES = 50

_SPOKEN_DIGITS = "an4"  # the source that is heard twice in each pass, since numbers matter most

Labels = dict[str, Integers]  # for each recording, the state of every 10 ms
Calls = dict[str, list[Example]]


def build(corpus: Corpus, folder: Path = FOLDER, rounds: tuple[int, ...] = ROUNDS) -> None:
    rng = _seeded()
    labels = _stock_labels(corpus)
    tied = tie_states(np.concatenate(list(labels.values())))
    labels = {name: tied[states] for name, states in labels.items()}
    network = Network(phones_of(tied))
    for done, passes in enumerate(rounds):
        if done:
            labels = _relabelled(corpus, AcousticModel(folder), labels)
        _teach(network, tied, corpus, _calls(corpus, labels, rng), passes, folder, rng)
    shipped_model.cache_clear()


def strangers(corpus: Corpus, folder: Path) -> Iterator[tuple[AcousticModel, list[str]]]:
    """Models like the shipped one, each with the recordings of the speakers whom it has never heard."""
    rng = _seeded()
    tied = tying_of(ModelDefinition.read(FOLDER / "mdef"))
    labels = {name: tied[states] for name, states in _stock_labels(corpus).items()}
    calls = _calls(corpus, _relabelled(corpus, shipped_model(), labels), rng)
    speakers = sorted({row["speaker"] for row in corpus.recordings.values()})
    for fold in range(FOLDS):
        unheard = [name for name, row in corpus.recordings.items() if row["speaker"] in speakers[fold::FOLDS]]
        heard = {name: examples for name, examples in calls.items() if name not in unheard}
        _teach(Network(phones_of(tied)), tied, corpus, heard, FOLD_PASSES, folder / str(fold), rng)
        yield AcousticModel(folder / str(fold)), unheard


def _seeded() -> np.random.Generator:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    return np.random.default_rng(0)


def _stock_labels(corpus: Corpus) -> Labels:
    aligner = StockAligner()
    return {
        name: aligner.states(corpus.samples(name), row["text"].split())
        for name, row in tqdm(corpus.recordings.items(), "Aligning")
    }


def _relabelled(corpus: Corpus, model: AcousticModel, labels: Labels) -> Labels:
    return {
        name: relabel(model, corpus.samples(name), row["text"].split(), labels[name])
        for name, row in corpus.recordings.items()
    }


def _calls(corpus: Corpus, labels: Labels, rng: np.random.Generator) -> Calls:
    return {
        name: [called(corpus.samples(name), states, rng) for _ in range(LINES)]
        for name, states in tqdm(labels.items(), "Simulating lines")
    }


def _teach(
    network: Network,
    tied: Integers,
    corpus: Corpus,
    calls: Calls,
    passes: int,
    folder: Path,
    rng: np.random.Generator,
) -> None:
    twice = [calls[name] for name in calls if corpus.recordings[name].get("source") == _SPOKEN_DIGITS]
    noises = [no_speech(rng) for _ in range(2 * len(calls))]
    choices = [*calls.values(), *twice, *[noises] * (len(calls) // 7)]

    def next_pass() -> Example:
        return varied([examples[rng.integers(len(examples))] for examples in choices], rng)

    train(network, next_pass, passes, rng)
    export(network, tied, np.bincount(next_pass().states, minlength=tied.max() + 1), folder)
