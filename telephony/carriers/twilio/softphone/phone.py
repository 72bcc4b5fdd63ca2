"""The carrier's side of a call: the signed webhook, then the Media Stream."""

import asyncio
import base64
import itertools
import json
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from xml.etree import ElementTree

import httpx
from twilio.request_validator import RequestValidator
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from speech import audio
from speech.codecs import mulaw
from telephony.carriers.twilio.credentials import VOICE_PATH, softphone_token, stream_url

FRAME_SECONDS = audio.CHUNK / audio.RATE
PAUSE_AFTER_SPEECH = 4.0
PAUSE_ONCE_ANSWERED = 1.5  # in which Sayso still listens for a late "no"
_TICK = 0.005  # seconds. Phones that share a process wake together.
# Filling this in costs a fraction of writing JSON, which counts when one process plays many callers.
_MEDIA = (
    '{"event":"media","sequenceNumber":"%d","streamSid":"%s",'
    '"media":{"track":"inbound","chunk":"%d","timestamp":"%d","payload":"%s"}}'
)


class DialError(Exception):
    pass


@dataclass(frozen=True)
class Exchange:
    """The server to ring, and the token that it trusts."""

    url: str
    token: str = field(default_factory=softphone_token)

    def sign(self, url: str, fields: dict[str, str]) -> dict[str, str]:
        return {"X-Twilio-Signature": RequestValidator(self.token).compute_signature(url, fields)}

    async def ask(self, url: str, fields: dict[str, str]) -> ElementTree.Element:
        """Post a signed webhook, and return its TwiML."""
        try:
            response = await asyncio.to_thread(_http().post, url, data=fields, headers=self.sign(url, fields))
        except httpx.TransportError as error:
            raise DialError(f"Nothing answers at {self.url} ({error}). Is `sayso serve` running?") from error
        if not response.is_success:
            raise DialError(f"The server refused the call ({response.status_code}). {response.text[:200]}")
        return ElementTree.fromstring(response.text)

    async def announce(self, call_sid: str, caller: str) -> str:
        """Announce an incoming call, and return the one-time token for its stream."""
        return _token_in(await self.ask(self.url + VOICE_PATH, _incoming(call_sid, caller)))

    def open_socket(self) -> connect:
        url = stream_url(self.url)
        return connect(
            url, additional_headers=self.sign(url, {}), compression=None, ping_interval=None, proxy=None
        )


@cache
def _http() -> httpx.Client:
    return httpx.Client(timeout=15, limits=httpx.Limits(max_keepalive_connections=0))


def _incoming(call_sid: str, caller: str, to: str = "") -> dict[str, str]:
    return {"CallSid": call_sid, "From": caller, "To": to, "CallStatus": "ringing", "Direction": "inbound"}


def _token_in(twiml: ElementTree.Element) -> str:
    if (parameter := twiml.find("Connect/Stream/Parameter")) is None:
        raise DialError("The server hung up.")
    return parameter.attrib["value"]


def dial(
    exchange: Exchange, *, caller: str = "anonymous", to: str = "", speed: float = 1.0
) -> AbstractAsyncContextManager["Phone"]:
    """Place a call, and hang up on leaving the block. `speed` is how much faster than life audio plays."""
    fields = _incoming("CA" + secrets.token_hex(16), caller, to)
    return carry(exchange, exchange.url + VOICE_PATH, fields, speed)


@asynccontextmanager
async def carry(exchange: Exchange, url: str, fields: dict[str, str], speed: float) -> AsyncIterator["Phone"]:
    """Ask the webhook at `url` what to do with a call, and do it."""
    twiml = await exchange.ask(url, fields)
    token = _token_in(twiml)
    async with exchange.open_socket() as socket:
        phone = Phone(socket, speed)
        await phone.start(fields["CallSid"], token)
        microphone = asyncio.create_task(phone.send_audio())
        try:
            yield phone
        finally:
            released = socket.close_code == CloseCode.NORMAL_CLOSURE
            microphone.cancel()
            await phone.send("stop", stop={"callSid": fields["CallSid"]})
    if released and (next_url := twiml.findtext("Redirect")):
        phone.transferred_to = (await exchange.ask(next_url, fields)).findtext("Dial")


@dataclass
class Utterance:
    """Something that the phone was given to say. The times are those of `time.monotonic`."""

    samples: audio.Samples
    began: float | None = None
    answered: float | None = None  # when the first frame of the answer came
    answer: bytes = b""  # that frame, in mu-law


class Phone:
    def __init__(self, socket: ClientConnection, speed: float) -> None:
        self.socket = socket
        self.transferred_to: str | None = None  # known once the call is over
        self.utterances: list[Utterance] = []
        self.background: Iterator[audio.Samples] = itertools.repeat(audio.silence(FRAME_SECONDS))
        self._speed = speed
        self._stream_sid = "MZ" + secrets.token_hex(16)
        self._sequence = itertools.count(1)
        self._to_say: deque[audio.Samples] = deque()
        self._pause = 0  # frames of silence that follow it at the same speed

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
        self.utterances.append(Utterance(samples))
        self._to_say.extend(audio.chunks(samples))
        self._pause = round(PAUSE_AFTER_SPEECH / FRAME_SECONDS)

    async def hear(self, *, to_the_end: bool = True) -> bytes | None:
        """The next thing played in full, in mu-law, or None once the server has hung up."""
        sound = b""
        with suppress(ConnectionClosed):
            async for text in self.socket:
                frame = json.loads(text)
                if frame["event"] == "media":
                    sound += base64.b64decode(frame["media"]["payload"])
                    self._stop_speaking(sound)
                elif frame["event"] == "mark":
                    if not to_the_end:
                        return sound
                    if await self._plays_out(sound):
                        await self.send("mark", mark=frame["mark"])
                        return sound
                    sound = b""
        return None

    async def _plays_out(self, sound: bytes) -> bool:
        """Until a mark is returned, all that Sayso can send is the order to stop playing."""
        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(len(sound) / audio.RATE / self._speed):
                await self.socket.recv()
            return False
        return True

    def _stop_speaking(self, answer: bytes) -> None:
        self._to_say.clear()
        self._pause = min(self._pause, round(PAUSE_ONCE_ANSWERED / FRAME_SECONDS))
        if self.utterances and (last := self.utterances[-1]).answered is None:
            last.answered, last.answer = time.monotonic(), answer

    async def send_audio(self) -> None:
        """A line is never empty: it carries speech, or else its background."""
        due = time.monotonic()
        for number in itertools.count():
            chunk, speed = next(self.background), self._speed if self._to_say or self._pause else 1.0
            if self._to_say:
                chunk, utterance = self._to_say.popleft(), self.utterances[-1]
                utterance.began = utterance.began or due
            elif self._pause:
                self._pause -= 1
            payload = base64.b64encode(mulaw.encode(chunk)).decode()
            frame = _MEDIA % (next(self._sequence), self._stream_sid, number + 1, 20 * number, payload)
            broadcast([self.socket], frame)  # never waits: a carrier does not slow down for a server
            due += FRAME_SECONDS / speed
            await asyncio.sleep(due + -due % _TICK - time.monotonic())
