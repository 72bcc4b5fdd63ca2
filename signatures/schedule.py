"""Work that the clock causes. Any number of processes may run it at once."""

import itertools
import logging
from collections.abc import Callable
from threading import Event

from django.db import close_old_connections

logger = logging.getLogger(__name__)

TICK_SECONDS = 1
UNHURRIED_TICKS = 15
Chore = Callable[[], None]
_chores: dict[Chore, int] = {}  # each with the number of ticks from one run to the next


def every_tick(chore: Chore) -> Chore:
    """Register a chore that somebody is waiting for. It must be quick when there is nothing to do."""
    _chores[chore] = 1
    return chore


def now_and_then(chore: Chore) -> Chore:
    """Register a chore that can wait a few seconds. Even an idle query takes time from calls."""
    _chores[chore] = UNHURRIED_TICKS
    return chore


def tick(number: int = 0) -> None:
    for chore in (chore for chore, period in _chores.items() if number % period == 0):
        try:
            chore()
        except Exception:
            logger.exception("The chore %s failed, and will be tried again.", chore.__name__)


def run_until(stopped: Event) -> None:
    for number in itertools.count():
        if stopped.wait(TICK_SECONDS):
            return
        tick(number)
        close_old_connections()
