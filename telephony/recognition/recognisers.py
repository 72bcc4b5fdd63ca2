"""A few recogniser processes for all calls. PocketSphinx holds the GIL, so threads would stall the audio."""

import asyncio
import itertools
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from typing import Any, TypeVar

from prometheus_client import Histogram

from compliance.engine.listening import Turn
from speech.audio import Samples
from speech.word_model import WordModel
from telephony.recognition import recogniser_process
from telephony.recognition.child_process import ChildProcess
from telephony.recognition.recogniser_process import MakeListener

logger = logging.getLogger(__name__)

ANSWER_SECONDS = 30
START_SECONDS = 300
VERDICT_SECONDS = Histogram(
    "sayso_verdict_seconds",
    "From the end of a caller's turn to its verdict.",
    buckets=(0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 5),
)
Result = TypeVar("Result")
_turn_numbers = itertools.count()


class RecogniserError(Exception):
    """The process died, hung or failed, and the turn that it was hearing is lost."""


class _Process(ChildProcess):
    turns = 0  # that it is hearing

    async def ask(self, function: Callable[..., Result], *arguments: Any) -> Result:
        try:
            return await self.run(function, *arguments, seconds=ANSWER_SECONDS)
        except Exception as error:
            raise RecogniserError from error


class RemoteListener:
    """One turn's listener, which lives in one of the processes.

    If that fails, another hears the turn again from its start. A caller in mid-sentence would talk over a
    reprompt, and the rest of their sentence would be judged as their next try.
    """

    def __init__(self, choose_process: Callable[[], _Process], make_listener: MakeListener) -> None:
        self._choose_process, self._make_listener = choose_process, make_listener
        self._process, self._number = choose_process(), next(_turn_numbers)
        self._process.turns += 1
        self._has_moved = False
        self._done: list[tuple[Any, ...]] = []  # what the process has been asked so far
        self._over_since: float | None = None  # when the audio that ended the turn was handed over

    async def begin(self) -> None:
        await self._run(recogniser_process.begin, self._make_listener)

    async def feed(self, samples: Samples, *, wants_provisional: bool = False) -> tuple[Turn, Any]:
        """How the turn stands, and its provisional result if it has one."""
        now = time.monotonic()
        turn, provisional = await self._run(recogniser_process.feed, samples, wants_provisional)
        if turn is Turn.OVER:
            self._over_since = now
        return turn, provisional

    async def finish(self) -> Any:
        verdict = await self._run(recogniser_process.finish)
        if self._over_since:
            VERDICT_SECONDS.observe(time.monotonic() - self._over_since)
        return verdict

    def close(self) -> None:
        self._process.turns -= 1
        self._process.send(recogniser_process.forget, self._number)

    async def _run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        try:
            result = await self._process.ask(function, self._number, *arguments)
        except RecogniserError:
            if self._has_moved:
                raise
            logger.exception("A recogniser failed, so another hears the turn from its start.")
            await self._move()
            result = await self._process.ask(function, self._number, *arguments)
        self._done.append((function, *arguments))
        return result

    async def _move(self) -> None:
        process = self._choose_process()
        self.close()
        self._process, self._has_moved = process, True
        process.turns += 1
        for function, *arguments in self._done:
            await process.ask(function, self._number, *arguments)


class Recognisers:
    def __init__(self, count: int, word_model: WordModel | None) -> None:
        self.word_model = word_model
        self._processes = [_Process() for _ in range(count)]

    async def ready(self) -> None:
        starts = (
            each.run(recogniser_process.start, self.word_model, seconds=START_SECONDS)
            for each in self._processes
        )
        await asyncio.gather(*starts)

    def close(self) -> None:
        for process in self._processes:
            process.stop()

    @asynccontextmanager
    async def listening(self, make_listener: MakeListener) -> AsyncIterator[RemoteListener]:
        with closing(RemoteListener(self._least_busy, make_listener)) as listener:
            await listener.begin()
            yield listener

    def _least_busy(self) -> _Process:
        self._processes = [_Process() if process.broken else process for process in self._processes]
        return min(self._processes, key=lambda each: each.turns)
