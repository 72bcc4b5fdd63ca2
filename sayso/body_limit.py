"""Refusing a request's body before Django has buffered it: too large, too slow, or one too many."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.http import parse_cookie

from partners.access import keys
from telephony.carriers.websocket import Message, Receive, Send

SMALL_BODY_BYTES = 1024 * 1024
UPLOAD_PATHS = ("/api/", "/admin/")
RECORDING_PATH = re.compile("/api/v1/signatures/[^/]+/recording")
UPLOADS_IN_MEMORY = 3  # of the largest size, or more that are smaller. Recordings have room of their own
LONGEST_PAUSE_SECONDS = 30
LONGEST_UPLOAD_SECONDS = (
    600  # the largest upload, at 0.7 Mbit/s. A recording gets as much longer as it may be
)

Application = Callable[[Message, Receive, Send], Awaitable[None]]
Refusal = tuple[HTTPStatus, str]

TOO_SLOW = HTTPStatus.REQUEST_TIMEOUT, "The request's body stopped, or came too slowly. Send it again."
STRANGER = HTTPStatus.UNAUTHORIZED, "Log in again, or send a valid API key as `Authorization: Bearer KEY`."
_HEADERS = {
    HTTPStatus.TOO_MANY_REQUESTS: [(b"retry-after", b"5")],
    HTTPStatus.UNAUTHORIZED: [(b"www-authenticate", b"Bearer")],
    HTTPStatus.REQUEST_TIMEOUT: [(b"connection", b"close")],
}


@dataclass
class BodyLimit:
    application: Application
    # Bytes of all requests under way, beyond each one's small allowance, by their paths' limit.
    held: Counter[int] = field(default_factory=Counter)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        uploads = _limit_for(scope["path"])
        received, held, is_whole = 0, 0, False
        deadline = time.monotonic() + LONGEST_UPLOAD_SECONDS * max(
            uploads / settings.SAYSO_MAX_UPLOAD_BYTES, 1
        )
        refusal = _too_large(int(headers.get(b"content-length", 0)), uploads)

        async def counting_receive() -> Message:
            nonlocal received, held, is_whole, refusal
            if is_whole:  # Django now listens for a disconnection, for as long as its view runs
                return await receive()
            try:
                async with asyncio.timeout(min(LONGEST_PAUSE_SECONDS, deadline - time.monotonic())):
                    message = await receive()
            except TimeoutError:
                refusal = TOO_SLOW
                return {"type": "http.disconnect"}
            is_whole = not message.get("more_body")
            received += len(message.get("body", b""))
            if more := max(0, received - SMALL_BODY_BYTES) - held:
                refusal = _too_large(received, uploads)
                if not (refusal or held or await asyncio.to_thread(_is_known, headers)):
                    refusal = STRANGER
                held += more
                self.held[uploads] += more
                refusal = refusal or self._too_many(uploads)
            return {"type": "http.disconnect"} if refusal else message

        try:
            if not refusal:
                await self.application(scope, counting_receive, send)
        finally:
            self.held[uploads] -= held
        if refusal:
            await _refuse(send, *refusal)

    def _too_many(self, uploads: int) -> Refusal | None:
        if self.held[uploads] <= uploads + (UPLOADS_IN_MEMORY - 1) * settings.SAYSO_MAX_UPLOAD_BYTES:
            return None
        return (
            HTTPStatus.TOO_MANY_REQUESTS,
            "Too many large uploads are under way. Send this one again shortly.",
        )


def _limit_for(path: str) -> int:
    if RECORDING_PATH.fullmatch(path):
        return settings.SAYSO_MAX_RECORDING_BYTES
    return settings.SAYSO_MAX_UPLOAD_BYTES if path.startswith(UPLOAD_PATHS) else 0


def _is_known(headers: dict[bytes, bytes]) -> bool:
    """Whether it has a live key or a login. Django asks only once it has the whole body."""
    key = headers.get(b"authorization", b"").decode("latin-1").partition(" ")[2]
    session = parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
    try:
        return bool(keys.find(key)) or SESSION_KEY in SessionStore(session)
    finally:
        connection.close()


def _too_large(size: int, uploads: int) -> Refusal | None:
    if size <= uploads + SMALL_BODY_BYTES:
        return None
    return (
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"The request is larger than {(uploads or SMALL_BODY_BYTES) >> 20} MB.",
    )


async def _refuse(send: Send, status: HTTPStatus, detail: str) -> None:
    problem = {"type": "about:blank", "title": status.phrase, "status": status, "detail": detail}
    headers = [(b"content-type", b"application/problem+json"), *_HEADERS.get(status, [])]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(problem).encode()})
