"""The ASGI application: Django for HTTP, and the switchboard for calls."""

from collections.abc import Callable
from typing import cast

from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.urls import get_resolver

from sayso.body_limit import Application, serve_within_limit
from telephony.browser.stream import BROWSER_PATH, serve_browser
from telephony.clerk import random_digits
from telephony.recognisers import Recognisers
from telephony.switchboard import Switchboard
from telephony.twilio.credentials import STREAM_PATH
from telephony.twilio.stream import serve_stream
from telephony.websocket import Message, Receive, Send, WebSocket

SOCKETS = {STREAM_PATH: serve_stream, BROWSER_PATH: serve_browser}


class WebApplication:
    def __init__(self, draw_digits: Callable[[], str] = random_digits) -> None:
        self.switchboard = Switchboard(
            Recognisers(settings.SAYSO_RECOGNISERS), settings.SAYSO_MAX_CALLS, draw_digits
        )
        self._django = cast(Application, ASGIHandler())
        get_resolver().check()  # imports every view now, and not during somebody's call

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await serve_within_limit(self._django, scope, receive, send)
        elif serve_socket := SOCKETS.get(scope["path"].rstrip("/")):
            await serve_socket(WebSocket(scope, receive, send), self.switchboard)
        else:
            await WebSocket(scope, receive, send).close()
