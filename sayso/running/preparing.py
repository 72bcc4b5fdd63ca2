"""What must hold before any part starts."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from signatures import vault

MIGRATION_LOCK = 0x5A150  # any number that all of Sayso's processes agree on


def prepare_database() -> None:
    with _one_at_a_time():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        vault.check_keys()
    connection.close()


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
    else:
        with (settings.SAYSO_CACHE_DIR / "migration.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
