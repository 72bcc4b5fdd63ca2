"""Writes a trained network as the folder that `speech.acoustic_model` and PocketSphinx read."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from speech.acoustic_model import ALL_STATES, BLOCK, CONTEXT, SILENCE, SKIP_CHANCE, STRIDE, UNKNOWN
from speech.audio import Floats
from speech.filterbank import BANDS
from speech.sphinx_files import Integers, write_array
from training import acoustic_stock
from training.acoustic_network import EMBEDDING, Network

# Dividing by the whole prior would give likelihoods; a little less keeps rare states from winning on noise.
PRIOR_WEIGHT = 0.7


class _Exported(nn.Module):
    def __init__(self, network: Network, counts: Integers) -> None:
        super().__init__()
        self.network = network
        self.weights = network.weights.detach()
        self.biases = network.biases.detach().clone()
        self.biases[UNKNOWN] = -1e4
        self.log_priors = torch.tensor(PRIOR_WEIGHT * np.log((counts + 50) / counts.sum())).float()

    def forward(self, bands: Tensor) -> tuple[Tensor, Tensor]:
        embeddings = self.network(bands)[0]
        logits = nn.functional.linear(embeddings, self.weights, self.biases)
        all_states = (logits - self.log_priors).logsumexp(dim=1, keepdim=True)
        vectors = torch.cat([embeddings, all_states, torch.zeros_like(all_states)], dim=1)
        return vectors, 1 - logits.softmax(dim=1)[:, SILENCE]


def export(network: Network, tied: Integers, counts: Integers, folder: Path) -> None:
    """`tied` maps the stock model's states to the network's, and `counts` says how often each was heard."""
    folder.mkdir(parents=True, exist_ok=True)
    exported = _Exported(network, counts).eval()
    with TemporaryDirectory() as scratch:
        exact = Path(scratch) / "network.onnx"
        block = torch.zeros(1, STRIDE * (BLOCK + 2 * CONTEXT) - 1, BANDS)
        torch.onnx.export(
            exported,
            (block,),
            exact,
            input_names=["bands"],
            dynamic_axes={"bands": {1: "frames"}},
            dynamo=False,
        )
        _quantise(exact, folder / "network.onnx")

    means = _means(exported.weights.numpy(), (exported.biases - exported.log_priors).numpy())[:, None, None]
    acoustic_stock.DEFINITION.write_tied(folder / "mdef", tied)
    write_array(folder / "means", means)
    write_array(folder / "variances", np.ones_like(means))
    write_array(folder / "mixture_weights", np.ones((len(means), 1, 1)))
    write_array(folder / "transition_matrices", _transitions())
    size = means.shape[-1]
    (folder / "feat.params").write_text(
        f"-feat 1s_c\n-ceplen {size}\n-ncep {size}\n-cmn none\n-senmgau .cont.\n-topn 1\n"
    )
    shutil.copyfile(acoustic_stock.FOLDER / "noisedict", folder / "noisedict")
    shutil.copyfile(acoustic_stock.FOLDER / "README", folder / "LICENSE-mdef")


def _quantise(exact: Path, path: Path) -> None:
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
    return np.array([matrix] * len(acoustic_stock.DEFINITION.phones))
