"""Opens a network in ONNX Runtime."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import onnxruntime
from onnxruntime import InferenceSession, OrtAllocatorType, OrtMemType, SessionOptions

from speech.hub import HubFile, convert


class _Network(InferenceSession):
    thread: ClassVar[ThreadPoolExecutor | None] = None

    def run(self, *arguments: Any) -> Any:
        return (
            self.thread.submit(super().run, *arguments).result() if self.thread else super().run(*arguments)
        )


def run_networks_nicely(niceness: int) -> None:
    """From here on, this process's networks run in a thread that is this much nicer than the rest of it."""
    _Network.thread = ThreadPoolExecutor(1, "networks", os.nice, (niceness,))


def open_network(path: Path) -> InferenceSession:
    """On one thread: calls and workers spread over the cores as whole processes."""
    _share_working_memory()
    options = SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # a length seen twice would get a second, large block of its own
    options.add_session_config_entry("session.use_env_allocators", "1")
    return _Network(path, options, providers=["CPUExecutionProvider"])


def open_copy(module: str, file: HubFile, source: Path, copy: Path, *names: str) -> list[InferenceSession]:
    """The networks of those names in the folder `copy`, which the module makes from a published file."""
    try:
        return [open_network(copy / f"{name}.onnx") for name in names]
    except Exception:  # not made yet, or damaged; ONNX Runtime's errors have no other base in common
        file.require(source)
        convert(module, source, copy)
        return [open_network(copy / f"{name}.onnx") for name in names]


@cache
def _share_working_memory() -> None:
    """The networks of a process run in turn, so each need not keep the most that it has ever used."""
    arena = onnxruntime.OrtMemoryInfo("Cpu", OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(arena, onnxruntime.OrtArenaCfg({}))
