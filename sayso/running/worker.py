"""A Celery worker as a child process. Run as a module, this file is that process."""

import logging
import os
import signal
import subprocess
import sys
import threading
import warnings

from celery.exceptions import SecurityWarning
from django.conf import settings

from sayso.celery import app
from signatures.queues import HTTP_QUEUE

logger = logging.getLogger(__name__)

STOP_SECONDS = 30
NICENESS = 5  # a voice check can wait a moment; a caller cannot


def keep_running(queue: str, stopped: threading.Event) -> None:
    """Run a worker until told to stop, starting another whenever it dies."""
    command = [sys.executable, "-m", __name__, queue]
    while not stopped.is_set():
        # In a group of its own, the worker is stopped by its parent and not by the terminal.
        with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as worker:
            while worker.poll() is None and not stopped.wait(0.5):
                pass
            try:
                worker.communicate(timeout=STOP_SECONDS)  # closes its input, which stops it
            except subprocess.TimeoutExpired:
                os.killpg(worker.pid, signal.SIGKILL)
        if not stopped.wait(1):
            logger.error("The %s worker exited with %s. Starting another.", queue, worker.returncode)


def _stop_when_input_closes() -> None:
    """Input also closes if the parent is killed, so no worker is left behind."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main(queue: str) -> None:
    os.nice(NICENESS)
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
