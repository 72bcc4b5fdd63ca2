"""A few recogniser processes for all calls. PocketSphinx holds the GIL, so threads would stall the audio."""

import asyncio
import itertools
import pickle
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from compliance.engine.listening import Turn, warm_up
from compliance.engine.verdict import Verdict
from speech.audio import Samples
from speech.word_model import WordModel
from telephony import recogniser_process
from telephony.child_process import LENGTH, launch, pack
from telephony.metrics import VERDICT_SECONDS

ANSWER_SECONDS = 30
START_SECONDS = 300
Result = TypeVar("Result")
_GONE = (None, EOFError("The recogniser process has gone."))


class RecogniserError(Exception):
    """The process died, hung or failed, and the turn that it was hearing is lost."""


class _Process:
    """The event loop talks to it directly: a pool's threads would cost more than the decoding itself."""

    def __init__(self) -> None:
        self.turns = 0
        self.broken = False
        self._child, self._socket = launch()
        self._requests: asyncio.Queue[bytes] = asyncio.Queue()
        self._answers: deque[asyncio.Future[Any]] = deque()  # they come in the order of the requests
        self._talking: asyncio.Task[None] | None = None

    def send(self, function: Callable[..., object], *arguments: Any) -> asyncio.Future[Any]:
        """The future gives (result, error)."""
        answer = asyncio.get_running_loop().create_future()
        if self.broken:
            answer.set_result(_GONE)
            return answer
        self._talking = self._talking or asyncio.create_task(self._talk())
        self._requests.put_nowait(pack((function, arguments)))
        self._answers.append(answer)
        return answer

    async def run(
        self, function: Callable[..., Result], *arguments: Any, seconds: int = ANSWER_SECONDS
    ) -> Result:
        hung = asyncio.get_running_loop().call_later(seconds, self.stop)
        try:
            result, error = await self.send(function, *arguments)
        finally:
            hung.cancel()
        if error:
            raise RecogniserError from error
        return result

    def stop(self) -> None:
        self.broken = True
        self._child.kill()
        self._child.wait()

    async def _talk(self) -> None:
        reader, writer = await asyncio.open_connection(sock=self._socket)

        async def write() -> None:
            while True:
                writer.write(await self._requests.get())

        writing = asyncio.create_task(write())
        try:
            with suppress(EOFError, ConnectionError):
                while True:
                    [size] = LENGTH.unpack(await reader.readexactly(LENGTH.size))
                    self._answer(pickle.loads(await reader.readexactly(size)))
        finally:
            writing.cancel()
            writer.close()
            self.stop()
            while self._answers:
                self._answer(_GONE)

    def _answer(self, message: object) -> None:
        if not (answer := self._answers.popleft()).cancelled():
            answer.set_result(message)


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
    def __init__(self, count: int, word_model: WordModel | None) -> None:
        self.word_model = word_model
        self._processes = [_Process() for _ in range(count)]
        self._numbers = itertools.count()

    async def ready(self) -> None:
        starts = (each.run(warm_up, self.word_model, seconds=START_SECONDS) for each in self._processes)
        await asyncio.gather(*starts)

    def close(self) -> None:
        for process in self._processes:
            process.stop()

    @asynccontextmanager
    async def listening(self, make_listener: Callable[[], recogniser_process.Hears]) -> AsyncIterator[Ear]:
        self._processes = [_Process() if process.broken else process for process in self._processes]
        process = min(self._processes, key=lambda each: each.turns)
        ear = Ear(process, next(self._numbers))
        process.turns += 1
        try:
            await process.run(recogniser_process.begin, ear.number, make_listener)
            yield ear
        finally:
            process.turns -= 1
            process.send(recogniser_process.forget, ear.number)
