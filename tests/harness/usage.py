"""The memory and CPU time of a server's processes."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import psutil

SAMPLE_SECONDS = 0.25
IDLE_SHARE = 0.15  # of one core
SETTLE_SECONDS = 300
WORKER = "sayso.running.worker"  # its own children count with it


class Usage:
    """Within the block, `peak` is each part's resident bytes at the moment when their sum was highest."""

    def __init__(self, server_pid: int) -> None:
        self.peak: Counter[str] = Counter()
        self.peak_without_workers = 0
        self._server = psutil.Process(server_pid)
        self._done = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *details: object) -> None:
        self._done.set()

    def cpu_seconds(self) -> Counter[str]:
        return self._by_part(lambda process: sum(process.cpu_times()[:2]))

    def let_workers_settle(self, within: int = SETTLE_SECONDS) -> None:
        """Until they have started, or have finished their jobs, as far as their CPU time shows."""
        for _ in range(within):
            before = self.cpu_seconds()["workers"]
            time.sleep(1)
            if self.cpu_seconds()["workers"] - before < IDLE_SHARE:
                return

    def _watch(self) -> None:
        while not self._done.wait(SAMPLE_SECONDS):
            now = self._by_part(lambda process: process.memory_info().rss)
            self.peak = max(self.peak, now, key=Counter.total)
            self.peak_without_workers = max(self.peak_without_workers, now.total() - now["workers"])

    def _by_part(self, measure: Callable[[psutil.Process], Any]) -> Counter[str]:
        parts: Counter[str] = Counter()
        with suppress(psutil.NoSuchProcess):
            parts["web"] = measure(self._server)
            for child in self._server.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    is_worker = any(WORKER in each.cmdline() for each in (child, child.parent() or child))
                    parts["workers" if is_worker else "recognisers"] += measure(child)
        return parts
