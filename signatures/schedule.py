"""Work that the clock causes. Any number of processes may run it at once."""

import logging
from collections.abc import Callable
from threading import Event

from django.db import close_old_connections

logger = logging.getLogger(__name__)

TICK_SECONDS = 1
Chore = Callable[[], None]
_chores: list[Chore] = []


def every_tick(chore: Chore) -> Chore:
    """Register a chore. It must be quick when there is nothing to do."""
    _chores.append(chore)
    return chore


def tick() -> None:
    for chore in _chores:
        try:
            chore()
        except Exception:
            logger.exception("The chore %s failed, and will be tried again.", chore.__name__)


def run_until(stopped: Event) -> None:
    while not stopped.wait(TICK_SECONDS):
        tick()
        close_old_connections()
