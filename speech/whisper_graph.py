"""Writes Whisper's encoder as an int8 ONNX file: `python -m speech.whisper_graph WEIGHTS TARGET`.

The published exports take exactly 30 s of audio, and this graph takes any length up to that.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import safe_open

from speech.audio import Floats
from speech.quantising import quantise
from speech.whisper import LAYERS

_HEAD_WIDTH = 64
_PREFIX = "model.encoder."


class _Encoder:
    """Each method adds its step to the graph, and returns the name of the step's result."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def model(self) -> onnx.ModelProto:
        """From (2 * frames, 80) log mel energies to (frames, features): the layers' outputs side by side."""
        hidden = self._convolution(self._convolution("bands", "conv1", stride=1), "conv2", stride=2)
        length = self._op("Shape", hidden, end=1)
        positions = self._op("Slice", self._weights["embed_positions.weight"], [0], length)
        hidden, outputs = self._op("Add", hidden, positions), []
        for layer in range(LAYERS):
            hidden = self._op("Add", hidden, self._attention(hidden, f"layers.{layer}.self_attn"))
            hidden = self._op("Add", hidden, self._feed_forward(hidden, f"layers.{layer}"))
            outputs.append(hidden)
        bands, features = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, None])
            for name in ("bands", self._op("Concat", *outputs, axis=1))
        )
        graph = helper.make_graph(self._nodes, "whisper", [bands], [features], self._constants)
        return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)])

    def _convolution(self, frames: str, name: str, stride: int) -> str:
        """As a product of matrices, which is quick in int8."""
        padded = self._op("Pad", frames, [1, 0, 1, 0])
        ends = (-2, -1, sys.maxsize)
        shifted = [self._op("Slice", padded, [start], [end], [0], [stride]) for start, end in enumerate(ends)]
        return self._op("Gelu", self._linear(self._op("Concat", *shifted, axis=1), name))

    def _attention(self, hidden: str, name: str) -> str:
        normal = self._normalised(hidden, f"{name}_layer_norm")

        def by_head(projection: str, order: list[int]) -> str:
            projected = self._linear(normal, f"{name}.{projection}_proj")
            return self._op("Transpose", self._op("Reshape", projected, [0, -1, _HEAD_WIDTH]), perm=order)

        likeness = self._op("MatMul", by_head("q", [1, 0, 2]), by_head("k", [1, 2, 0]))
        shares = self._op("Softmax", self._op("Mul", likeness, np.float32(_HEAD_WIDTH**-0.5)))
        mixed = self._op("Transpose", self._op("MatMul", shares, by_head("v", [1, 0, 2])), perm=[1, 0, 2])
        return self._linear(self._op("Reshape", mixed, [0, -1]), f"{name}.out_proj")

    def _feed_forward(self, hidden: str, name: str) -> str:
        wide = self._linear(self._normalised(hidden, f"{name}.final_layer_norm"), f"{name}.fc1")
        return self._linear(self._op("Gelu", wide), f"{name}.fc2")

    def _normalised(self, hidden: str, name: str) -> str:
        return self._op(
            "LayerNormalization", hidden, *(self._weights[f"{name}.{w}"] for w in ("weight", "bias"))
        )

    def _linear(self, hidden: str, name: str) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")
        product = self._op("MatMul", hidden, weight.T.reshape(-1, len(weight)))
        return product if bias is None else self._op("Add", product, bias)

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, names, [f"step{len(self._nodes)}"], **attributes))
        return self._nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name


def convert(weights: Path, target: Path) -> None:
    with safe_open(weights, "numpy") as file:
        names = [name for name in file.keys() if name.startswith(_PREFIX)]  # noqa: SIM118 (it is no dict)
        model = _Encoder({name.removeprefix(_PREFIX): file.get_tensor(name) for name in names}).model()
    quantise(model, target)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
