"""Refusing an oversized request, or one large request too many, before Django has buffered it."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus

from django.conf import settings

from telephony.websocket import Message, Receive, Send

SMALL_BODY_BYTES = 1024 * 1024
UPLOAD_PATHS = ("/api/", "/admin/")
UPLOADS_IN_MEMORY = 3  # of the largest size, or more that are smaller

Application = Callable[[Message, Receive, Send], Awaitable[None]]
Refusal = tuple[HTTPStatus, str]


@dataclass
class BodyLimit:
    application: Application
    held: int = 0  # bytes, over all requests under way, beyond each one's small allowance

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        uploads = settings.SAYSO_MAX_UPLOAD_BYTES if scope["path"].startswith(UPLOAD_PATHS) else 0
        declared, received, held = int(dict(scope["headers"]).get(b"content-length", 0)), 0, 0
        refusal = _too_large(declared, uploads)

        async def counting_receive() -> Message:
            nonlocal received, held, refusal
            message = await receive()
            received += len(message.get("body", b""))
            more = max(0, received - SMALL_BODY_BYTES) - held
            held, self.held = held + more, self.held + more
            if more:
                refusal = _too_large(received, uploads) or self._too_many()
            return {"type": "http.disconnect"} if refusal else message

        try:
            if not refusal:
                await self.application(scope, counting_receive, send)
        finally:
            self.held -= held
        if refusal:
            await _refuse(send, *refusal)

    def _too_many(self) -> Refusal | None:
        if self.held <= UPLOADS_IN_MEMORY * settings.SAYSO_MAX_UPLOAD_BYTES:
            return None
        return (
            HTTPStatus.TOO_MANY_REQUESTS,
            "Too many large uploads are under way. Send this one again shortly.",
        )


def _too_large(size: int, uploads: int) -> Refusal | None:
    if size <= uploads + SMALL_BODY_BYTES:
        return None
    return (
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"The request is larger than {(uploads or SMALL_BODY_BYTES) >> 20} MB.",
    )


async def _refuse(send: Send, status: HTTPStatus, detail: str) -> None:
    problem = {"type": "about:blank", "title": status.phrase, "status": status, "detail": detail}
    headers = [(b"content-type", b"application/problem+json")]
    if status is HTTPStatus.TOO_MANY_REQUESTS:
        headers.append((b"retry-after", b"5"))
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(problem).encode()})
