"""What runs inside a recogniser process. It imports no Django, which keeps the process small."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable

from threadpoolctl import threadpool_limits

from compliance.engine.listening import Listener, Turn, warm_up
from compliance.engine.verdict import Verdict
from speech.audio import Samples

_listeners: dict[int, Listener] = {}


def start() -> None:
    # A stop signal reaches the whole process group, but calls under way still need their recogniser.
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    threadpool_limits(1)
    warm_up()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def begin(number: int, make_listener: Callable[[], Listener]) -> None:
    _listeners[number] = make_listener()


def feed(number: int, samples: Samples) -> Turn:
    return _listeners[number].feed(samples)


def finish(number: int) -> Verdict:
    return _listeners[number].finish()


def forget(number: int) -> None:
    _listeners.pop(number, None)
