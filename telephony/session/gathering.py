"""Gathers a line's frames into longer pieces. Waking for each 20 ms would cost more than recognising it."""

import asyncio
import time
from collections.abc import Sized
from contextlib import suppress

import numpy as np

from speech import audio
from telephony.session.line import Audio, HungUpError, Line, LineEvent

GAP_SECONDS = 1.0  # with nothing from the line

_MOST_FRAMES = 100  # in one piece, however short they are
_FEW_CALLS, _NAP_FOR_EACH_MORE = 20, 0.002  # seconds. A nap can delay a key, so only a busy server takes one.
_EARLY = 0.01  # seconds before a piece is due
_DRIFT = 1.01  # lost frames make the rest seem late


class Gatherer:
    def __init__(self, line: Line, calls: Sized) -> None:
        """`calls` are all that this process holds."""
        self._line, self._calls = line, calls
        self._next: LineEvent | HungUpError | None = None  # it came after the audio last given
        self._came_at = time.monotonic()  # when that audio was complete, whether or not we were reading
        self.frames = 0  # of any kind, so far

    async def receive(self, wanted: int) -> LineEvent:
        """About `wanted` samples, or fewer if anything else comes first. The order of events is kept."""
        if self._next is None:
            await self._nap_until(self._came_at + wanted / audio.RATE - _EARLY)
            if pieces := await self._gather(wanted):
                samples = np.concatenate(pieces)
                self._came_at = min(self._came_at + _DRIFT * audio.seconds(samples), time.monotonic())
                return Audio(samples)
        event, self._next = self._next, None
        if isinstance(event, HungUpError):
            raise event
        assert event
        return event

    async def _nap_until(self, moment: float) -> None:
        """Meanwhile the frames collect in the socket, and are then read at once."""
        longest = (len(self._calls) - _FEW_CALLS) * _NAP_FOR_EACH_MORE
        if (nap := min(moment - time.monotonic(), longest)) > 0:
            await asyncio.sleep(nap)

    async def _gather(self, wanted: int) -> list[audio.Samples]:
        pieces: list[audio.Samples] = []
        heard_at = time.monotonic()
        for _ in range(2):  # the second wait is for the rest of a gap that began during the first
            with suppress(TimeoutError):
                async with asyncio.timeout(heard_at + GAP_SECONDS - time.monotonic()):
                    while wanted > 0 and len(pieces) < _MOST_FRAMES and (frame := await self._next_audio()):
                        pieces.append(frame.samples)
                        wanted, heard_at = wanted - len(frame.samples), time.monotonic()
                    return pieces
            if time.monotonic() - heard_at > GAP_SECONDS - _EARLY:
                return [*pieces, audio.silence(GAP_SECONDS if self._line.skips_silence else 0)]
        return pieces

    async def _next_audio(self) -> Audio | None:
        """None if something else comes, which is kept."""
        try:
            event = await self._line.receive()
        except HungUpError as error:
            self._next = error
            return None
        self.frames += 1
        if isinstance(event, Audio):
            return event
        self._next = event
        return None
