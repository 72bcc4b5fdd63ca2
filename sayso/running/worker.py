"""A Celery worker as a child process. Run as a module, this file is that process."""

import logging
import os
import signal
import subprocess
import sys
import threading
import warnings

from celery import bootsteps
from celery.exceptions import SecurityWarning
from celery.worker.consumer import Consumer
from django.conf import settings
from kombu.asynchronous.timer import Entry

from sayso.celery import app
from signatures.queues import HTTP_QUEUE

logger = logging.getLogger(__name__)

STOP_SECONDS = 30
WAKE_SECONDS = 0.02
NICENESS = 5  # a voice check can wait a moment; a caller cannot


def keep_running(queue: str, concurrency: int, stopped: threading.Event) -> None:
    """Run a worker until told to stop, starting another whenever it dies."""
    command = [sys.executable, "-m", __name__, queue, str(concurrency)]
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


class _KeepTheLoopTurning(bootsteps.StartStopStep):
    """With Redis, a full worker asks for its next job only when its event loop next wakes, seconds later."""

    timer: Entry | None = None

    def start(self, consumer: Consumer) -> None:  # again after each reconnection, which cancels timers
        self.timer = consumer.timer.call_repeatedly(WAKE_SECONDS, lambda: None)

    def stop(self, consumer: Consumer) -> None:
        if self.timer:
            self.timer.cancel()


def main(queue: str, concurrency: int) -> None:
    os.nice(NICENESS)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every view, which no job needs
    warnings.simplefilter("ignore", SecurityWarning)  # about pickles as root; messages are JSON ids
    threading.Thread(target=_stop_when_input_closes, daemon=True).start()
    # Requests only wait, so they share a process. A single worker needs no pool process beside it.
    pool = "threads" if queue == HTTP_QUEUE else "solo" if concurrency == 1 else "prefork"
    app.conf.worker_redirect_stdouts = False
    app.steps["consumer"].add(_KeepTheLoopTurning)
    app.worker_main(
        [
            *("--quiet", "worker", "--queues", queue, "--hostname", f"{queue}-{os.getpid()}@%h"),
            *(
                "--pool",
                pool,
                "--concurrency",
                str(concurrency),
                "--loglevel",
                settings.LOGGING["root"]["level"],
            ),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
