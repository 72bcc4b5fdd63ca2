"""The process that hears uploads, one at a time and behind calls. It starts with the first upload."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from typing import TypeVar

from telephony import recogniser_process
from telephony.recognisers import kill

ANSWER_SECONDS = 120
NICENESS = 5
Result = TypeVar("Result")

_one_at_a_time = threading.Lock()


class HearingError(Exception):
    """The process died or hung. The next upload gets a new one."""


def run_apart(job: Callable[[], Result]) -> Result:
    with _one_at_a_time:
        try:
            return _executor().submit(job).result(ANSWER_SECONDS)
        except (BrokenExecutor, TimeoutError) as error:
            kill(_executor())
            _executor.cache_clear()
            raise HearingError from error


@cache
def _executor() -> ProcessPoolExecutor:
    executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), recogniser_process.start)
    executor.submit(os.nice, NICENESS)
    return executor
