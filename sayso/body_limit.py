"""Refusing an oversized request before Django has buffered it."""

import json
from collections.abc import Awaitable, Callable

from django.conf import settings

from telephony.websocket import Message, Receive, Send

SMALL_BODY_BYTES = 1024 * 1024
UPLOAD_PATHS = ("/api/", "/admin/")

Application = Callable[[Message, Receive, Send], Awaitable[None]]


async def serve_within_limit(application: Application, scope: Message, receive: Receive, send: Send) -> None:
    uploads = settings.SAYSO_MAX_UPLOAD_BYTES if scope["path"].startswith(UPLOAD_PATHS) else 0
    limit, received = uploads + SMALL_BODY_BYTES, 0

    async def counting_receive() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        return {"type": "http.disconnect"} if received > limit else message

    declared = int(dict(scope["headers"]).get(b"content-length", 0))
    if declared <= limit:
        await application(scope, counting_receive, send)
    if max(declared, received) > limit:
        detail = f"The request is larger than {(uploads or limit) >> 20} MB."
        problem = {"type": "about:blank", "title": "Content Too Large", "status": 413, "detail": detail}
        headers = [(b"content-type", b"application/problem+json")]
        await send({"type": "http.response.start", "status": 413, "headers": headers})
        await send({"type": "http.response.body", "body": json.dumps(problem).encode()})
