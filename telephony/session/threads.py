"""Running database work without holding up other calls' audio."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import close_old_connections, connection

Result = TypeVar("Result")


async def in_thread(function: Callable[..., Result], *args: Any) -> Result:
    def run() -> Result:
        try:
            return function(*args)
        finally:
            if connection.vendor != "sqlite":  # which has no pool, and reads its whole schema to connect
                close_old_connections()

    return await asyncio.to_thread(run)
