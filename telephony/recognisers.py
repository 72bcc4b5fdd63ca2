"""A few recogniser processes for all calls. PocketSphinx holds the GIL, so threads would stall the audio."""

import asyncio
import itertools
import multiprocessing
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from compliance.engine.listening import Listener, Turn
from compliance.engine.verdict import Verdict
from speech.audio import Samples
from telephony import recogniser_process
from telephony.metrics import VERDICT_SECONDS

ANSWER_SECONDS = 30
Result = TypeVar("Result")


class RecogniserError(Exception):
    """The process died, hung or failed, and the turn that it was hearing is lost."""


def kill(executor: ProcessPoolExecutor) -> None:
    for process in (executor._processes or {}).values():  # kill_workers() arrives in Python 3.14
        process.kill()
    executor.shutdown(wait=False)


class _Process:
    def __init__(self) -> None:
        self.turns = 0
        self.broken = False
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), recogniser_process.start)
        self.ready = self.executor.submit(int)

    async def run(self, function: Callable[..., Result], *args: Any) -> Result:
        try:
            return await asyncio.wait_for(
                asyncio.wrap_future(self.executor.submit(function, *args)), ANSWER_SECONDS
            )
        except Exception as error:
            if isinstance(error, BrokenExecutor | TimeoutError):
                self.stop()
            raise RecogniserError from error

    def stop(self) -> None:
        self.broken = True
        kill(self.executor)


@dataclass
class Ear:
    """One turn's listener, which lives in one of the processes."""

    process: _Process
    number: int
    over_since: float | None = None  # when the audio that ended the turn was handed over

    async def feed(self, samples: Samples) -> Turn:
        now = time.monotonic()
        if (turn := await self.process.run(recogniser_process.feed, self.number, samples)) is Turn.OVER:
            self.over_since = now
        return turn

    async def finish(self) -> Verdict:
        verdict = await self.process.run(recogniser_process.finish, self.number)
        if self.over_since:
            VERDICT_SECONDS.observe(time.monotonic() - self.over_since)
        return verdict


class Recognisers:
    def __init__(self, count: int) -> None:
        self._processes = [_Process() for _ in range(count)]
        self._numbers = itertools.count()

    async def ready(self) -> None:
        await asyncio.gather(*(asyncio.wrap_future(process.ready) for process in self._processes))

    def close(self) -> None:
        for process in self._processes:
            process.stop()

    @asynccontextmanager
    async def listening(self, make_listener: Callable[[], Listener]) -> AsyncIterator[Ear]:
        self._processes = [_Process() if process.broken else process for process in self._processes]
        process = min(self._processes, key=lambda each: each.turns)
        ear = Ear(process, next(self._numbers))
        process.turns += 1
        try:
            await process.run(recogniser_process.begin, ear.number, make_listener)
            yield ear
        finally:
            process.turns -= 1
            with suppress(RuntimeError):  # the process is gone, and its listeners with it
                process.executor.submit(recogniser_process.forget, ear.number)
