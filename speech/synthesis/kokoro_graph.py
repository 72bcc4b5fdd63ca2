"""Makes a quicker copy of Kokoro: `python -m speech.synthesis.kokoro_graph SOURCE FOLDER`.

Two thirds of its time go on the decoder's wide convolutions. Each becomes a product of int8 matrices, which
ONNX Runtime does several times faster than a convolution in either floats or int8. Most of the rest
goes on passes over the waveform, which are made fewer and cheaper.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from speech.audio import Floats
from speech.neural.onnx_graph import RUNTIME, Steps, in_int8

_ROUNDER = np.float32(1.5 * 2**23)
_NARROWEST = 128  # channels. The narrow ones are cheap, and the last of them shapes the waveform itself.


def rewrite(source: Path, target: Path) -> None:
    model = _with_constants_folded(source, target)
    steps, tensors = Steps(), {tensor.name: tensor for tensor in model.graph.initializer}
    makers = {output: node for node in model.graph.node for output in node.output}
    for node in model.graph.node:
        if result := _quicker(steps, node, makers, tensors):
            node = helper.make_node("Identity", [result], node.output)
        steps.nodes.append(node)
    nodes: list[onnx.NodeProto] = []
    used = {output.name for output in model.graph.output}
    for node in reversed(steps.nodes):
        if not used.isdisjoint(node.output):
            nodes.insert(0, node)
            used.update(node.input, _used_within(node))
    model.graph.input[-1].type.tensor_type.shape.dim[0].dim_param = "phonemes"  # a speed for each
    constants = [*(tensor for name, tensor in tensors.items() if name in used), *steps.constants]
    graph = helper.make_graph(nodes, target.stem, model.graph.input, model.graph.output, constants)
    quick = helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    target.unlink()
    onnx.save(quick, target, save_as_external_data=True, location=f"{target.name}.weights")


def _with_constants_folded(source: Path, scratch: Path) -> onnx.ModelProto:
    """The published file works out each convolution's weights from their direction and length."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.intra_op_num_threads = str(scratch), 1
    onnxruntime.InferenceSession(source, options)
    return onnx.load(scratch)


def _quicker(
    steps: Steps, node: onnx.NodeProto, makers: dict[str, onnx.NodeProto], tensors: dict[str, TensorProto]
) -> str | None:
    """Another way to the node's result, if there is a quicker one."""
    if not node.name.startswith("/decoder/"):
        return None
    if node.op_type == "Pow" and makers[node.input[0]].op_type == "Sin":
        return _squared_sine(steps, makers[node.input[0]].input[0])
    if (
        node.op_type == "Conv"
        and (weight := tensors.get(node.input[1]))
        and min(weight.dims[:2]) >= _NARROWEST
    ):
        return _as_product(steps, node, numpy_helper.to_array(weight))
    if re.search(r"/adain[12]\.\d/Add_3$", node.name):  # the end of gain * (x - mean) / deviation + bias
        gain, normalised = makers[node.input[0]].input
        unnormalised = makers[makers[normalised].input[0]].input[0]
        by_channel = (steps.op("Reshape", each, [-1]) for each in (gain, node.input[1]))
        return steps.op("InstanceNormalization", unnormalised, *by_channel)
    return None


def _used_within(node: onnx.NodeProto) -> Iterator[str]:
    """What the body of a loop or a branch takes from around it."""
    for inner in (each for attribute in node.attribute for each in attribute.g.node):
        yield from (*inner.input, *_used_within(inner))


def _squared_sine(steps: Steps, angle: str) -> str:
    """As a polynomial over one period, which is right to within 0.002."""
    turns = steps.op("Mul", angle, np.float32(1 / np.pi))
    # Adding so large a number rounds a float, and is quicker than the Round operator.
    offset = steps.op("Sub", turns, steps.op("Sub", steps.op("Add", turns, _ROUNDER), _ROUNDER))
    square, grid = steps.op("Mul", offset, offset), np.linspace(0, 0.5, 100)
    first, *rest = np.polynomial.polynomial.polyfit(grid**2, np.sin(np.pi * grid) ** 2, [1, 2, 3])[:0:-1]
    value = steps.op("Mul", square, np.float32(first))
    for coefficient in rest:
        value = steps.op("Mul", steps.op("Add", value, np.float32(coefficient)), square)
    return value


def _as_product(steps: Steps, node: onnx.NodeProto, weight: Floats) -> str:
    """Of a convolution over (1, channels, frames) that keeps their number, as all the wide ones do."""
    settings = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    [dilation], [before, after] = settings["dilations"], settings["pads"]
    rounded = steps.op("DynamicQuantizeLinear", node.input[0])
    steps.nodes[-1].output.extend([scale := f"{rounded}.scale", zero := f"{rounded}.zero"])
    frames = steps.op("Transpose", steps.op("Squeeze", rounded, [0]))
    padded = steps.op("Pad", frames, [before, 0, after, 0], zero)
    shifted = [
        steps.op("Slice", padded, [start], [start - before - after or np.iinfo(np.int64).max], [0])
        for start in range(0, weight.shape[2] * dilation, dilation)
    ]
    matrix, scales = in_int8(weight.T.reshape(-1, len(weight)))
    inputs = (steps.op("Concat", *shifted, axis=1), matrix, scale, scales, zero, "", *node.input[2:])
    product = steps.op("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
    return steps.op("Unsqueeze", steps.op("Transpose", product), [0])


if __name__ == "__main__":
    published, folder = map(Path, sys.argv[1:])
    folder.mkdir()
    rewrite(published, folder / "kokoro.onnx")
