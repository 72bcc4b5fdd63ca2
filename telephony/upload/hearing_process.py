"""The process that hears uploads, one at a time and behind calls. It starts with the first upload."""

import os
import socket
import subprocess
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from telephony.child_process import launch, pack, read

ANSWER_SECONDS = 120
NICENESS = 5
Result = TypeVar("Result")

_one_at_a_time = threading.Lock()


class HearingError(Exception):
    """The process died or hung. The next upload gets a new one."""


def run_apart(function: Callable[..., Result], *arguments: Any) -> Result:
    with _one_at_a_time:
        if _process()[0].poll() is not None:
            _discard_process()
        connection = _process()[1]
        try:
            connection.sendall(pack((function, arguments)))
            with connection.makefile("rb") as stream:
                result, error = read(stream)
        except (EOFError, OSError) as failure:
            _discard_process()
            raise HearingError from failure
    if error:
        raise error
    return result


@cache
def _process() -> tuple[subprocess.Popen[bytes], socket.socket]:
    child, connection = launch()
    os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + NICENESS)
    connection.settimeout(ANSWER_SECONDS)
    return child, connection


def _discard_process() -> None:
    child, connection = _process()
    _process.cache_clear()
    connection.close()
    child.kill()
    child.wait()
