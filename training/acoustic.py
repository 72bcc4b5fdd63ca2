"""Trains the telephone acoustic model: about 20 minutes of one core, and it needs PyTorch."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from speech.acoustic_model import FOLDER, AcousticModel, shipped_model
from speech.corpus import Corpus
from training.acoustic_examples import Example, called, no_speech, varied
from training.acoustic_export import export
from training.acoustic_labels import relabel
from training.acoustic_network import Network, train
from training.acoustic_stock import StockAligner, phones_of, tie_states

ROUNDS = (60, 45, 30)  # passes over the corpus; the network labels it afresh after each round
LINES = 10  # simulated calls made from each recording for each round

_SPOKEN_DIGITS = "an4"  # the source that is heard twice in each pass, since numbers matter most


def build(corpus: Corpus, folder: Path = FOLDER, rounds: tuple[int, ...] = ROUNDS) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    rng = np.random.default_rng(0)
    samples = {name: corpus.samples(name) for name in corpus.recordings}
    words = {name: row["text"].split() for name, row in corpus.recordings.items()}
    twice = [name for name, row in corpus.recordings.items() if row.get("source") == _SPOKEN_DIGITS]

    aligner = StockAligner()
    stock_labels = {name: aligner.states(samples[name], words[name]) for name in tqdm(samples, "Aligning")}
    tied = tie_states(np.concatenate(list(stock_labels.values())))
    labels = {name: tied[states] for name, states in stock_labels.items()}

    network = Network(phones_of(tied))
    noises = [no_speech(rng) for _ in range(2 * len(samples))]
    for done, passes in enumerate(rounds):
        if done:
            model = AcousticModel(folder)
            labels = {name: relabel(model, samples[name], words[name], labels[name]) for name in labels}
        calls = {
            name: [called(samples[name], labels[name], rng) for _ in range(LINES)]
            for name in tqdm(samples, "Simulating lines")
        }
        choices = [*calls.values(), *(calls[name] for name in twice), *[noises] * (len(samples) // 7)]
        next_pass = partial(_one_of_each, choices, rng)
        train(network, next_pass, passes, rng)
        export(network, tied, np.bincount(next_pass().states, minlength=tied.max() + 1), folder)
    shipped_model.cache_clear()


def _one_of_each(choices: list[list[Example]], rng: np.random.Generator) -> Example:
    return varied([examples[rng.integers(len(examples))] for examples in choices], rng)
