"""Work that the clock causes. Any number of processes may run it at once."""

import itertools
import logging
from collections.abc import Callable
from threading import Event
from typing import Any
from uuid import UUID

from django.db import close_old_connections
from django.db.models import QuerySet

from signatures.embedded_database import in_one_burst

logger = logging.getLogger(__name__)

TICK_SECONDS = 1
UNHURRIED_TICKS = 15
ROWS_AT_ONCE = 100

Chore = Callable[[], bool | None]  # True if it has left work undone
_chores: dict[Chore, int] = {}  # each with the number of ticks from one run to the next
_behind: set[Chore] = set()  # these run at every tick until they have caught up


def every_tick(chore: Chore) -> Chore:
    """Register a chore that somebody is waiting for. It must be quick when there is nothing to do."""
    _chores[chore] = 1
    return chore


def now_and_then(chore: Chore) -> Chore:
    """Register a chore that can wait a few seconds. Even an idle query takes time from calls."""
    _chores[chore] = UNHURRIED_TICKS
    return chore


def work_off(due: QuerySet[Any], deal_with: Callable[[UUID], object]) -> bool:
    """Deal with some of the rows that are due, by id. True if more may be waiting."""
    ids = list(due.values_list("pk", flat=True)[:ROWS_AT_ONCE])
    return in_one_burst(ids, deal_with) < len(ids) or len(ids) == ROWS_AT_ONCE


def tick(number: int = 0) -> None:
    for chore in [chore for chore, period in _chores.items() if number % period == 0 or chore in _behind]:
        _behind.discard(chore)
        try:
            if chore():
                _behind.add(chore)
        except Exception:
            logger.exception("The chore %s failed, and will be tried again.", chore.__name__)


def run_until(stopped: Event) -> None:
    for number in itertools.count():
        if stopped.wait(TICK_SECONDS):
            return
        tick(number)
        close_old_connections()
