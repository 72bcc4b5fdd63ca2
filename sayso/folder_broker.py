"""Celery's messages as files in one folder.

kombu's own filesystem transport writes in place, so a worker can read half a message, and a queue that is
first opened on a full disk stays broken for ever.
"""

import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    @property
    def folder(self) -> Path:
        return self.connection.client.transport_options["folder"]

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        draft = self.folder / f"{time.time_ns()}_{uuid4()}"
        try:
            draft.write_text(dumps(message))
            draft.rename(f"{draft}.{queue}.msg")
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(self.folder.glob(f"*.{queue}.msg")):
            with suppress(FileNotFoundError):  # another worker was quicker
                message = path.read_text()
                path.unlink()
                return loads(message)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.05
