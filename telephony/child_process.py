"""A process that calls the functions sent to it. It imports no Django, which keeps it small."""

import pickle
import signal
import socket
import struct
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from threadpoolctl import threadpool_limits

LENGTH = struct.Struct(">I")  # before each message


def launch() -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Send (function, arguments) on the socket, and (result, error) comes back. Closing it ends the child."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
        return subprocess.Popen(command, stdin=theirs.fileno()), ours


def pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


def read(stream: IO[bytes]) -> Any:
    """The next message. Raises EOFError once the other side has gone."""
    header = stream.read(LENGTH.size)
    if len(header) < LENGTH.size or len(body := stream.read(size := LENGTH.unpack(header)[0])) < size:
        raise EOFError
    return pickle.loads(body)


def serve() -> None:
    # A stop signal reaches the whole process group, but calls under way still need their recogniser.
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.SIG_IGN)
    threadpool_limits(1)
    with (
        suppress(EOFError, ConnectionError),
        socket.socket(fileno=0) as parent,
        parent.makefile("rb") as stream,
    ):
        while True:
            parent.sendall(pack(_call(*read(stream))))


def _call(function: Callable[..., object], arguments: tuple[object, ...]) -> tuple[object, Exception | None]:
    try:
        return function(*arguments), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        return None, error
