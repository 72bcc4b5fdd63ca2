"""Builds a transformer for ONNX Runtime from published weights, in int8 and without PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from speech.audio import Floats

_HEAD_WIDTH = 64
_LARGEST = 64  # seven bits, since eight overflow on processors without VNNI
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators


class Memory(NamedTuple):
    """What an attention layer looks at."""

    keys: str  # (heads, head width, frames)
    values: str  # (heads, frames, head width)


def in_int8(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The matrix in whole numbers, and each column's scale."""
    scales = np.abs(matrix).max(axis=0) / _LARGEST
    return (matrix / scales).round().astype(np.int8), scales


class Steps:
    """A network's operations, in order, and the constants that they use."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"step{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name


class Graph(Steps):
    """Each method adds a step that works on (frames, width), and returns the name of the step's result."""

    def __init__(self, weights: Path, prefix: str) -> None:
        super().__init__()
        self._file, self._prefix = safe_open(weights, "numpy"), prefix
        self._names = {name.removeprefix(prefix) for name in self._file.keys()}  # noqa: SIM118 (it is no dict)
        self._inputs: list[onnx.ValueInfoProto] = []

    def weight(self, name: str) -> Floats:
        return self._file.get_tensor(self._prefix + name)

    def layers(self, name: str) -> list[str]:
        numbers = {key.removeprefix(f"{name}.").split(".")[0] for key in self._names if key.startswith(name)}
        return [f"{name}.{number}" for number in range(len(numbers))]

    def input(self, name: str, dimensions: int, kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * dimensions))
        return name

    def save(self, target: Path, outputs: Mapping[str, str]) -> None:
        """`outputs` gives each result's public name, and the step that yields it."""
        self.nodes += [helper.make_node("Identity", [step], [name]) for name, step in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, target.stem, self._inputs, results, self.constants)
        model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)])
        model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
        # With the weights in a file of their own, loading does not hold a second copy of them.
        onnx.save(model, target, save_as_external_data=True, location=f"{target.name}.weights")

    def convolution(self, frames: str, name: str, stride: int) -> str:
        """Over three frames, as a product of matrices, which is quick in int8."""
        padded, ends = self.op("Pad", frames, [1, 0, 1, 0]), (-2, -1, np.iinfo(np.int64).max)
        shifted = [self.op("Slice", padded, [start], [end], [0], [stride]) for start, end in enumerate(ends)]
        return self.op("Gelu", self.linear(self.op("Concat", *shifted, axis=1), name))

    def memory(self, hidden: str, name: str) -> Memory:
        return Memory(
            self._by_head(hidden, f"{name}.k_proj", [1, 2, 0]),
            self._by_head(hidden, f"{name}.v_proj", [1, 0, 2]),
        )

    def attention(self, hidden: str, name: str, memory: Memory, bias: str) -> str:
        queries = self.op(
            "Mul", self._by_head(hidden, f"{name}.q_proj", [1, 0, 2]), np.float32(_HEAD_WIDTH**-0.5)
        )
        shares = self.op("Softmax", self.op("Add", self.op("MatMul", queries, memory.keys), bias))
        mixed = self.op("Transpose", self.op("MatMul", shares, memory.values), perm=[1, 0, 2])
        return self.linear(self.op("Reshape", mixed, [0, -1]), f"{name}.out_proj")

    def _by_head(self, hidden: str, name: str, order: list[int]) -> str:
        split = self.op("Reshape", self.linear(hidden, name), [0, -1, _HEAD_WIDTH])
        return self.op("Transpose", split, perm=order)

    def normalised(self, hidden: str, name: str) -> str:
        return self.op(
            "LayerNormalization", hidden, self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        )

    def linear(self, hidden: str, name: str) -> str:
        weight = self.weight(f"{name}.weight")
        rounded, scales = in_int8(weight.T.reshape(-1, len(weight)))
        bias = self.weight(f"{name}.bias") if f"{name}.bias" in self._names else ""
        return self.op("DynamicQuantizeMatMul", hidden, rounded, scales, "", bias, domain=RUNTIME)
