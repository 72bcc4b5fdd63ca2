"""Uvicorn, taught to let calls finish before it stops."""

import asyncio
import gc
import logging
import socket

import uvicorn
from django.conf import settings
from django.utils.module_loading import import_string

import languages
from sayso.web import WebApplication
from telephony.carriers.registry import CARRIERS
from telephony.packs import shipped

logger = logging.getLogger(__name__)

MAX_FRAME_BYTES = 64 * 1024
# A request that is sent just as we close is lost, so the proxy must close first. Caddy waits two minutes.
IDLE_SECONDS = 130
LAST_QUESTION_SECONDS = 2  # once its line is released, a carrier asks whether to transfer the caller


class WebServer(uvicorn.Server):
    def __init__(self, application: WebApplication) -> None:
        self.switchboard = application.switchboard
        self._carriers = CARRIERS if application.takes_calls else ()
        super().__init__(
            uvicorn.Config(
                application,
                host=settings.SAYSO_HOST,
                port=settings.SAYSO_PORT,
                interface="asgi3",
                loop="uvloop",
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                ws_max_size=MAX_FRAME_BYTES,
                ws_per_message_deflate=False,
                ws_ping_interval=None,  # a call is never quiet, and the line has a clock of its own
                timeout_keep_alive=IDLE_SECONDS,
                timeout_graceful_shutdown=10,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.gather(self.switchboard.recognisers.ready(), asyncio.to_thread(self._load_prompts))
        gc.freeze()  # a collection that walked all of Django would stall every call
        listeners = [import_string(carrier.tcp_server) for carrier in self._carriers if carrier.tcp_server]
        servers = [await listen(self.switchboard) for listen in listeners]
        await super().startup(sockets)
        self.servers.extend(filter(None, servers))  # uvicorn closes them with its own
        logger.info(
            "Sayso is ready at %s (admin: /admin/, API docs: /api/v1/docs).", settings.SAYSO_PUBLIC_URL
        )

    def _load_prompts(self) -> None:
        """Or else the first callers would wait for them."""
        for language in languages.spoken() if self._carriers else ():
            shipped.pack_of(language)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.switchboard.admission.lines = 0  # new callers are asked to call back
        if self.switchboard.connected:
            logger.info(
                "Letting %d calls finish. Press Ctrl-C to cut them off.", len(self.switchboard.connected)
            )
            while self.switchboard.under_way and not self.force_exit:
                await asyncio.sleep(0.1)
            # New callers keep arriving to hear "call back", so wait only for those who are here now.
            leaving = set(self.switchboard.connected)
            while leaving & self.switchboard.connected and not self.force_exit:
                await asyncio.sleep(0.1)
            await asyncio.sleep(0 if self.force_exit else LAST_QUESTION_SECONDS)
        await super().shutdown(sockets)
