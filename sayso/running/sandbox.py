"""A Sayso on a free port, apart from any operator's records: for the demo, tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError

from sayso.data_folder import voices_folder
from speech.word_model import OpenModel, WordModel

SERVE = (sys.executable, "-m", "sayso", "serve", "--no-download")
START_SECONDS = 120

_promised: set[int] = set()


def free_port() -> int:
    """Never the same one twice: until its server has started, the system would offer it again."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            with socket.create_connection(listener.getsockname()):
                listener.accept()[0].close()  # in TIME_WAIT, it is offered to no other process for a minute
            if (port := listener.getsockname()[1]) not in _promised:
                _promised.add(port)
                return port


def sandbox_environment(folder: Path, **settings: str) -> dict[str, str]:
    """This process's environment, less everything that could point at an operator's servers."""
    ours = ("SAYSO_", "DATABASE_URL", "REDIS_URL", "CELERY_")
    others = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    own = {
        "DJANGO_SETTINGS_MODULE": "sayso.settings",
        "SAYSO_DATA_DIR": str(folder),
        "SAYSO_PORT": str(free_port()),
    }
    return others | own | settings


def model_settings(word_model: WordModel | None, open_model: OpenModel | None) -> dict[str, str]:
    """Lend a sandbox these models, the voices and quicker copies, so that it fetches and converts nothing."""
    either = open_model or word_model
    return {
        "SAYSO_WORD_MODEL": str(word_model.weights) if word_model else "",
        "SAYSO_OPEN_MODEL": str(open_model.folder) if open_model else "",
        "SAYSO_VOICES": str(voices_folder()),
        "SAYSO_MODEL_CACHE_DIR": str(either.cache_dir) if either else "",
    }


def enter_sandbox(folder: Path, **settings: str) -> None:
    """Make this process part of the sandbox. Call it before Django is set up."""
    environment = sandbox_environment(folder, **settings)
    os.environ.clear()
    os.environ.update(environment)


def launch(environment: Mapping[str, str], command: Sequence[str] = SERVE) -> subprocess.Popen[bytes]:
    with log_of(environment).open("ab") as log:
        return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def wait_until_listening(server: subprocess.Popen[bytes], environment: Mapping[str, str]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not is_listening(int(environment["SAYSO_PORT"])):
        if server.poll() is not None or time.monotonic() > deadline:
            raise CommandError(f"The server did not start.\n{log_of(environment).read_text()[-2000:]}")
        time.sleep(0.05)


@contextmanager
def running(
    environment: Mapping[str, str], command: Sequence[str] = SERVE
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a server for the length of the block."""
    with launch(environment, command) as server:
        try:
            wait_until_listening(server, environment)
            yield server
        finally:
            server.terminate()
            server.wait()


def log_of(environment: Mapping[str, str]) -> Path:
    return Path(environment["SAYSO_DATA_DIR"], "server.log")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
