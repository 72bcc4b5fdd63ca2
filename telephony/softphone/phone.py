"""The carrier's side of a call: the signed webhook, then the Media Stream."""

import asyncio
import base64
import itertools
import json
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import httpx
from twilio.request_validator import RequestValidator
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from speech import audio, mulaw
from telephony.twilio.credentials import VOICE_PATH, stream_url

FRAME_SECONDS = audio.CHUNK / audio.RATE
PAUSE_AFTER_SPEECH = 4.0


class DialError(Exception):
    pass


@dataclass(frozen=True)
class Exchange:
    """The server to ring, and the token that it trusts."""

    url: str
    token: str

    def sign(self, url: str, fields: dict[str, str]) -> dict[str, str]:
        return {"X-Twilio-Signature": RequestValidator(self.token).compute_signature(url, fields)}

    async def announce(self, call_sid: str, caller: str) -> str:
        """Post the webhook, and return the one-time token from its TwiML."""
        fields = {"CallSid": call_sid, "From": caller, "CallStatus": "ringing", "Direction": "inbound"}
        url = self.url + VOICE_PATH
        try:
            response = await asyncio.to_thread(
                httpx.post, url, data=fields, headers=self.sign(url, fields), timeout=15
            )
        except httpx.TransportError as error:
            raise DialError(f"Nothing answers at {self.url} ({error}). Is `sayso serve` running?") from error
        if not response.is_success:
            raise DialError(f"The server refused the call ({response.status_code}). {response.text[:200]}")
        parameter = ElementTree.fromstring(response.text).find("Connect/Stream/Parameter")
        if parameter is None:
            raise DialError("The server hung up.")
        return parameter.attrib["value"]

    def open_socket(self) -> connect:
        url = stream_url(self.url)
        return connect(
            url, additional_headers=self.sign(url, {}), compression=None, ping_interval=None, proxy=None
        )


@asynccontextmanager
async def dial(
    exchange: Exchange, *, caller: str = "anonymous", speed: float = 1.0
) -> AsyncIterator["Phone"]:
    """Place a call, and hang up on leaving the block. `speed` is how much faster than life audio plays."""
    call_sid = "CA" + secrets.token_hex(16)
    token = await exchange.announce(call_sid, caller)
    async with exchange.open_socket() as socket:
        phone = Phone(socket, speed)
        await phone.start(call_sid, token)
        microphone = asyncio.create_task(phone.send_audio())
        try:
            yield phone
        finally:
            microphone.cancel()
            await phone.send("stop", stop={"callSid": call_sid})


class Phone:
    def __init__(self, socket: ClientConnection, speed: float) -> None:
        self.socket = socket
        self._speed = speed
        self._stream_sid = "MZ" + secrets.token_hex(16)
        self._sequence = itertools.count(1)
        self._to_say: deque[audio.Samples] = deque()

    async def start(self, call_sid: str, token: str) -> None:
        await self.socket.send(json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"}))
        start = {
            "streamSid": self._stream_sid,
            "callSid": call_sid,
            "tracks": ["inbound"],
            "customParameters": {"token": token},
            "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": audio.RATE, "channels": 1},
        }
        await self.send("start", start=start)

    async def send(self, event: str, **content: Any) -> None:
        frame = {"event": event, "sequenceNumber": str(next(self._sequence)), "streamSid": self._stream_sid}
        with suppress(ConnectionClosed):
            await self.socket.send(json.dumps(frame | content))

    async def press(self, keys: str) -> None:
        for key in keys:
            await self.send("dtmf", dtmf={"track": "inbound_track", "digit": key})

    def say(self, samples: audio.Samples) -> None:
        """Start speaking. Like a person, the phone stops when it is spoken to."""
        self._to_say.extend([*audio.chunks(samples), *audio.chunks(audio.silence(PAUSE_AFTER_SPEECH))])

    async def hear(self, *, to_the_end: bool = True) -> bytes | None:
        """The next thing played, in mu-law, or None once the server has hung up."""
        sound = b""
        with suppress(ConnectionClosed):
            async for text in self.socket:
                frame = json.loads(text)
                if frame["event"] == "media":
                    self._to_say.clear()
                    sound += base64.b64decode(frame["media"]["payload"])
                elif frame["event"] == "mark":
                    if to_the_end:
                        await asyncio.sleep(len(sound) / audio.RATE / self._speed)
                        await self.send("mark", mark=frame["mark"])
                    return sound
        return None

    async def send_audio(self) -> None:
        """A line is never empty: it carries speech, or else silence."""
        due, quiet = time.monotonic(), audio.silence(FRAME_SECONDS)
        for number in itertools.count():
            chunk, speed = (self._to_say.popleft(), self._speed) if self._to_say else (quiet, 1.0)
            payload = base64.b64encode(mulaw.encode(chunk)).decode()
            media = {
                "track": "inbound",
                "chunk": str(number + 1),
                "timestamp": str(20 * number),
                "payload": payload,
            }
            await self.send("media", media=media)
            due += FRAME_SECONDS / speed
            await asyncio.sleep(due - time.monotonic())
