"""Uvicorn, taught to let calls finish before it stops."""

import asyncio
import logging
import socket

import uvicorn
from django.conf import settings

from sayso.web import WebApplication

logger = logging.getLogger(__name__)

MAX_FRAME_BYTES = 64 * 1024


class WebServer(uvicorn.Server):
    def __init__(self, application: WebApplication) -> None:
        self.switchboard = application.switchboard
        super().__init__(
            uvicorn.Config(
                application,
                host=settings.SAYSO_HOST,
                port=settings.SAYSO_PORT,
                interface="asgi3",
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                ws_max_size=MAX_FRAME_BYTES,
                ws_per_message_deflate=False,
                ws_ping_interval=None,  # a call is never quiet, and the line has a clock of its own
                timeout_graceful_shutdown=10,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self.switchboard.recognisers.ready()
        await super().startup(sockets)
        logger.info(
            "Sayso is ready at %s (admin: /admin/, API docs: /api/v1/docs).", settings.SAYSO_PUBLIC_URL
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.switchboard.capacity = 0  # new callers are asked to call back
        if self.switchboard.connected:
            logger.info("Letting %d calls finish. Press Ctrl-C to cut them off.", self.switchboard.connected)
        while self.switchboard.connected and not self.force_exit:
            await asyncio.sleep(0.1)
        await super().shutdown(sockets)
