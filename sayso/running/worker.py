"""A Celery worker for one queue, as the supervisor runs it: `python -m sayso.running.worker QUEUE`."""

import os
import signal
import sys
import threading
import warnings

from celery.exceptions import SecurityWarning
from celery.signals import task_prerun
from django.conf import settings

from sayso.celery import app
from signatures.background.queues import HTTP_QUEUE

NICENESS = 5  # a voice check can wait a moment; a caller cannot
# Networks take most of the time, and hold no lock. The whole worker cannot be this nice: starved while it
# held SQLite's write lock, it would hold up every call.
NETWORKS_NICENESS = 10


@task_prerun.connect
def _show_life(**_: object) -> None:
    os.write(1, b".")


def _stop_when_input_closes() -> None:
    """Input also closes if the parent is killed, so no worker is left behind."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main(queue: str) -> None:
    os.nice(NICENESS)
    if queue != HTTP_QUEUE:
        from speech.neural.runtime import run_networks_nicely  # the other worker needs no ONNX Runtime

        run_networks_nicely(NETWORKS_NICENESS)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every view, which no job needs
    warnings.simplefilter("ignore", SecurityWarning)  # about pickles as root; messages are JSON ids
    threading.Thread(target=_stop_when_input_closes, daemon=True).start()
    # Requests only wait, so they share a process. Other work has whole workers instead of a prefork pool,
    # in which Celery would close Django's pool of connections around every job.
    pool, threads = ("threads", settings.SAYSO_HTTP_THREADS) if queue == HTTP_QUEUE else ("solo", 1)
    app.conf.worker_redirect_stdouts = False
    app.worker_main(
        [
            *("--quiet", "worker", "--queues", queue, "--hostname", f"{queue}-{os.getpid()}@%h"),
            *("--pool", pool, "--concurrency", str(threads), "--loglevel", settings.LOGGING["root"]["level"]),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
