"""A connection to PostgreSQL across which nothing passes any more, as when a machine loses power."""

import ctypes
import select
import socket
import struct
from contextlib import closing

import psycopg
import pytest

from sayso.running.sandbox import sandbox_environment
from tests.end_to_end.installation import setting

pytestmark = pytest.mark.production

SO_ATTACH_FILTER = 26
PATIENCE = 60


@pytest.fixture(scope="module")
def connect(postgres, tmp_path_factory):
    """Connects as Sayso does."""
    settings = postgres.settings | {"SAYSO_JOB_LEASE_SECONDS": "2"}
    options = setting(
        sandbox_environment(tmp_path_factory.mktemp("lost"), **settings), "DATABASES['default']['OPTIONS']"
    )
    del options["pool"]
    return lambda: closing(psycopg.connect(settings["DATABASE_URL"], **options))


def set_option(connection, name, value):
    with socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as end:
        end.setsockopt(socket.SOL_SOCKET, name, value)


def drop_whatever_arrives(connection):
    accept_nothing = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))  # in BPF, "return 0"
    set_option(connection, SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(accept_nothing)))


def test_a_lost_machine_does_not_keep_its_locks(connect):
    with connect() as lost, connect() as other:
        lost.execute("SELECT pg_advisory_xact_lock(1)")
        assert other.execute("SELECT pg_try_advisory_xact_lock(1)").fetchone() == (False,)
        set_option(lost, socket.SO_KEEPALIVE, 0)  # or it would give up by itself, and say so
        drop_whatever_arrives(lost)
        other.execute(f"SET lock_timeout = '{PATIENCE}s'")
        assert other.execute("SELECT true FROM pg_advisory_xact_lock(1)").fetchone() == (True,)


def test_nobody_waits_for_ever_for_a_lost_database(connect):
    with connect() as connection:
        drop_whatever_arrives(connection)
        connection.pgconn.send_query(b"SELECT 1")
        select.select([connection], [], [], PATIENCE)
        with pytest.raises(psycopg.OperationalError, match="timed out"):
            connection.pgconn.consume_input()
