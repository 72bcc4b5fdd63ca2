"""Adapts a copy of the English rescorer to Spanish: about three minutes of one core, and it needs PyTorch."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper

from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.es.vocabulary import VOCABULARY as SPANISH
from languages.vocabulary import Vocabulary
from speech.asr.acoustic_model import shipped_model
from speech.asr.rescoring import FILE, Rescorer, rescored
from speech.corpus import Corpus
from speech.neural.whisper import FEATURES, Whisper, whisper_bands
from speech.word_model import WordModel
from training.acoustic.dataset import Dataset, Labels
from training.acoustic.export import write_network
from training.acoustic.labels import states_of
from training.acoustic.network import ROW, seeded, train
from training.acoustic.rescoring_network import Network, rows

EPOCHS = 12

_RATE = 6e-4  # a quarter of the first training's, so that what real voices taught is kept
_LINES = 4
_ENGLISH_EVERY = 8  # some real speech stays among the synthetic


def build(spanish: Corpus, english: Corpus, word_model: WordModel) -> None:
    whisper = Whisper(word_model)
    rng, rescorer = seeded(), Rescorer(whisper)
    real = list(english.recordings)[::_ENGLISH_EVERY]
    ours, theirs = (
        Dataset.of(corpus, _labels(corpus, names, vocabulary, rescorer), whisper_bands, rng, _LINES)
        for corpus, names, vocabulary in ((spanish, spanish.recordings, SPANISH), (english, real, ENGLISH))
    )
    dataset = replace(ours, calls=ours.calls + theirs.calls)
    counts = dataset.counts(len(shipped_model().means))
    network = Network(shipped_model(), counts)
    _load(network, FILE)
    train(network, lambda: rows(whisper, dataset.next_epoch(), rng), EPOCHS, _RATE)
    write_network(network, counts, "features", torch.zeros(1, ROW, FEATURES), SPANISH.rescorer)


def _labels(corpus: Corpus, names: Iterable[str], vocabulary: Vocabulary, rescorer: Rescorer) -> Labels:
    model, labels = shipped_model(), {}
    for name in names:
        vectors = rescored(model, rescorer, corpus.samples(name)).vectors
        if (
            states := states_of(model, vectors, corpus.recordings[name]["text"].split(), vocabulary)
        ) is not None:
            labels[name] = states
    return labels


def _load(network: Network, file: Path) -> None:
    """The export names every parameter but the matrices, which it holds in int8 in the order of their use."""
    graph = onnx.load(file).graph
    stored = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    quantised = (node.input[1] for node in graph.node if node.op_type == "MatMulInteger")
    matrices = (stored[name] * stored[name.replace("_quantized", "_scale")] for name in quantised)
    network.load_state_dict(
        {
            name: torch.tensor(next(matrices).T if parameter.dim() == 2 else stored[f"network.{name}"])
            for name, parameter in network.named_parameters()
        }
    )
