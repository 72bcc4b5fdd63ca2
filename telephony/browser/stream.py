"""A browser's WebSocket as a line.

The browser sends {"token": the link's token}, and then binary frames of 16 kHz 16-bit audio, {"key": "1"} and
{"played": number}. Sayso sends {"play": number, "caption": text} with a binary frame of 8 kHz audio after it,
{"stop": true}, and last {"ended": outcome}.
"""

import asyncio
import json
from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

import numpy as np
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, Field

from signatures import links
from signatures.services import calls
from signatures.services.signing import standing_of
from signatures.standing import Standing
from speech import audio
from telephony.browser.band import TelephoneBand
from telephony.clerk import in_thread
from telephony.line import START_SECONDS, Audio, HungUpError, Key, LineEvent, Played
from telephony.outcomes import CallOver, Outcome
from telephony.switchboard import Switchboard
from telephony.websocket import POLICY_VIOLATION, WebSocket

ROUTE = "browser"
CALLS_PER_HOUR = 12  # each one adds to the document's audit trail

_links_in_use: set[str] = set()  # so that one link cannot take every line


class Note(BaseModel):
    token: str = Field("", pattern=r"^[0-9a-f]{64}$")
    key: str = Field("", pattern=r"^[0-9*#]$")
    played: int | None = None


async def serve_browser(socket: WebSocket, switchboard: Switchboard) -> None:
    with suppress(HungUpError, TimeoutError):
        await socket.accept()
        line = BrowserLine(socket)
        token = await asyncio.wait_for(line.read_token(), START_SECONDS)
        await socket.send(text=json.dumps({"ended": await _hold(token, line, switchboard)}))
    await socket.close()


async def _hold(token: str, line: "BrowserLine", switchboard: Switchboard) -> Outcome:
    if token in _links_in_use:
        return Outcome.BUSY
    _links_in_use.add(token)
    try:
        return await switchboard.take(await in_thread(_start_call, token), line)
    except CallOver as refused:
        return refused.outcome
    finally:
        _links_in_use.remove(token)


@transaction.atomic
def _start_call(token: str) -> UUID:
    signature = links.find(token)
    if signature is None or standing_of(signature) is not Standing.OPEN:
        raise CallOver(Outcome.NOT_OPEN)
    lately = signature.calls.filter(route=ROUTE, created_at__gt=timezone.now() - timedelta(hours=1))
    if lately.count() >= CALLS_PER_HOUR:
        raise CallOver(Outcome.BUSY)
    call = calls.ring(route=ROUTE, carrier_id=uuid4().hex)
    calls.answer(call.pk)
    calls.attach(call.pk, signature.pk)
    return call.pk


class BrowserLine:
    skips_silence = False  # a gap is the network's, and its audio is still to come

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._band = TelephoneBand()
        self._plays = 0
        self._awaited: int | None = None

    async def read_token(self) -> str:
        first = await self._next_frame()
        return first.token if isinstance(first, Note) else ""

    async def receive(self) -> LineEvent:
        frame = await self._next_frame()
        if not isinstance(frame, Note):
            return Audio(self._band.narrow(frame))
        if frame.key:
            return Key(frame.key)
        if self._awaited and frame.played == self._awaited:
            return Played()
        return Audio(audio.silence(0))  # the end of a prompt that was stopped meanwhile

    async def play(self, samples: audio.Samples, caption: str) -> None:
        self._awaited = self._plays = self._plays + 1
        await self._socket.send(text=json.dumps({"play": self._plays, "caption": caption}))
        await self._socket.send(bytes=samples.astype("<i2").tobytes())

    async def stop_playing(self) -> None:
        self._awaited = None
        await self._socket.send(text=json.dumps({"stop": True}))

    async def _next_frame(self) -> Note | audio.Samples:
        message = await self._socket.receive()
        try:
            if (sound := message.get("bytes")) is not None:
                return np.frombuffer(sound, "<i2")
            return Note.model_validate_json(message["text"])
        except ValueError:
            await self._socket.close(POLICY_VIOLATION, "Malformed frame.")
            raise HungUpError from None
