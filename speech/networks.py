"""Opens a network in ONNX Runtime."""

from pathlib import Path

from onnxruntime import InferenceSession, SessionOptions


def open_network(path: Path) -> InferenceSession:
    """On one thread: calls and workers spread over the cores as whole processes."""
    options = SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # a length seen twice would get a second, large block of its own
    return InferenceSession(path, options, providers=["CPUExecutionProvider"])
