"""Trains the telephone acoustic model: about 20 minutes of one core, and it needs PyTorch."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from speech.acoustic_model import FOLDER, AcousticModel, shipped_model
from speech.corpus import Corpus
from speech.filterbank import log_mel
from speech.sphinx_files import Integers
from training.acoustic_export import export
from training.acoustic_lessons import Lessons, folds, relabelled, shipped_labels, shipped_tying, stock_labels
from training.acoustic_network import Network, rows, seeded, train
from training.acoustic_stock import phones_of, tie_states
from training.readings_trials import Stranger

ROUNDS = (60, 45, 30)  # passes over the corpus; the network labels it afresh after each round
FOLD_PASSES = 50


def build(corpus: Corpus, folder: Path = FOLDER, rounds: tuple[int, ...] = ROUNDS) -> None:
    rng = seeded()
    labels = stock_labels(corpus)
    tied = tie_states(np.concatenate(list(labels.values())))
    labels = {name: tied[states] for name, states in labels.items()}
    network = Network(phones_of(tied))
    for done, passes in enumerate(rounds):
        if done:
            labels = relabelled(corpus, AcousticModel(folder), labels)
        _teach(network, tied, Lessons.of(corpus, labels, log_mel, rng), passes, folder)
    shipped_model.cache_clear()


def strangers(corpus: Corpus, folder: Path) -> Iterator[tuple[Stranger, list[str]]]:
    """Models like the shipped one, each with the recordings of the speakers whom it has never heard."""
    tied, lessons = shipped_tying(), Lessons.of(corpus, shipped_labels(corpus), log_mel, seeded())
    for fold, unheard in enumerate(folds(corpus)):
        _teach(Network(phones_of(tied)), tied, lessons.without(unheard), FOLD_PASSES, folder / str(fold))
        yield Stranger(AcousticModel(folder / str(fold))), unheard


def _teach(network: Network, tied: Integers, lessons: Lessons, passes: int, folder: Path) -> None:
    train(network, lambda: rows(lessons.next_pass(), lessons.rng), passes)
    export(network, tied, lessons.counts(tied.max() + 1), folder)
