"""Writes a trained network as the folder that `speech.asr.acoustic_model` and PocketSphinx read."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from speech.asr.acoustic_model import ALL_STATES, BLOCK, CONTEXT, SILENCE, SKIP_CHANCE, STRIDE, UNKNOWN
from speech.asr.sphinx_files import Integers, write_array
from speech.audio import Floats
from speech.features.filterbank import BANDS
from training.acoustic import stock_model
from training.acoustic.network import EMBEDDING, Network

# Dividing by the whole prior would give likelihoods; a little less keeps rare states from winning on noise.
PRIOR_WEIGHT = 0.7


def log_priors(counts: Integers) -> Tensor:
    return torch.tensor(PRIOR_WEIGHT * np.log((counts + 50) / counts.sum())).float()


class _Exported(nn.Module):
    def __init__(self, network: Any, counts: Integers) -> None:
        super().__init__()
        self.network = network
        self.weights = network.weights.detach()
        self.biases = network.biases.detach().clone()
        self.biases[UNKNOWN] = -1e4
        self.log_priors = log_priors(counts)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        embeddings = self.network(inputs)[0]
        logits = nn.functional.linear(embeddings, self.weights, self.biases)
        scores = logits - self.log_priors
        all_states = scores[:, :1] - scores.log_softmax(dim=1)[:, :1]  # ONNX Runtime's logsumexp is slow
        vectors = torch.cat([embeddings, all_states, torch.zeros_like(all_states)], dim=1)
        return vectors, 1 - logits.softmax(dim=1)[:, SILENCE]


def export(network: Network, tied: Integers, counts: Integers, folder: Path) -> None:
    """`tied` maps the stock model's states to the network's, and `counts` says how often each was heard."""
    folder.mkdir(parents=True, exist_ok=True)
    block = torch.zeros(1, STRIDE * (BLOCK + 2 * CONTEXT) - 1, BANDS)
    write_network(network, counts, "bands", block, folder / "network.onnx")
    biases = network.biases.detach() - log_priors(counts)
    means = _means(network.weights.detach().numpy(), biases.numpy())[:, None, None]
    stock_model.DEFINITION.write_tied(folder / "mdef", tied)
    write_array(folder / "means", means)
    write_array(folder / "variances", np.ones_like(means))
    write_array(folder / "mixture_weights", np.ones((len(means), 1, 1)))
    write_array(folder / "transition_matrices", _transitions())
    size = means.shape[-1]
    (folder / "feat.params").write_text(
        f"-feat 1s_c\n-ceplen {size}\n-ncep {size}\n-cmn none\n-senmgau .cont.\n-topn 1\n"
    )
    shutil.copyfile(stock_model.FOLDER / "noisedict", folder / "noisedict")
    shutil.copyfile(stock_model.FOLDER / "README", folder / "LICENSE-mdef")


def write_network(network: nn.Module, counts: Integers, name: str, example: Tensor, path: Path) -> None:
    """An ONNX file whose input has this name and any length. It gives vectors, and chances of speech."""
    with TemporaryDirectory() as scratch:
        exact = Path(scratch) / path.name
        torch.onnx.export(
            _Exported(network, counts).eval(),
            (example,),
            exact,
            input_names=[name],
            dynamic_axes={name: {1: "frames"}},
            dynamo=False,
        )
        # Seven bits, since eight overflow on processors without VNNI.
        quantize_dynamic(exact, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)


def _means(weights: Floats, biases: Floats) -> Floats:
    """Means m such that x·m - |m|²/2 is each state's score, less one constant.

    The last element of x is always 0, so that element of m is free to make up the bias.
    """
    means = np.zeros((len(weights), EMBEDDING + 2))
    means[:, :EMBEDDING] = weights
    biases = biases.astype(float)
    means[UNKNOWN], biases[UNKNOWN] = 0, 0
    means[UNKNOWN, ALL_STATES] = 1
    needed = biases + (means**2).sum(axis=1) / 2
    means[:, -1] = np.sqrt(2 * (needed.max() - needed))
    return means


def _transitions() -> Floats:
    even = (1 - SKIP_CHANCE) / 2
    matrix = [[even, even, SKIP_CHANCE, 0], [0, even, even, SKIP_CHANCE], [0, 0, 0.5, 0.5]]
    return np.array([matrix] * len(stock_model.DEFINITION.phones))
