"""Time the admin's pages with 100,000 signatures stored. See docs/measurements.md."""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import django

from sayso.running.sandbox import enter_sandbox
from tests.harness.servers import Postgres

TARGET_MS = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--signatures", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the records for the next run")
    options = parser.parse_args()
    with ExitStack() as stack:
        enter_sandbox(
            options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sayso-desk-"))),
            DJANGO_SETTINGS_MODULE="sayso.settings",
            SAYSO_LOG_LEVEL="WARNING",
            **stack.enter_context(Postgres()).settings if options.postgres else {},
        )
        django.setup()
        slowest = report(options.signatures, options.repeats)
    if slowest > TARGET_MS:
        raise SystemExit(f"The slowest page took {slowest:.0f} ms, and the target is {TARGET_MS} ms.")


def report(signatures: int, repeats: int) -> float:
    """Print a row for each page, as Django serves it through all its middleware. Returns the worst median."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from benchmarks.desk_records import pages, prepare

    client, medians = prepare(signatures), []
    print("| Page | Median, ms | CPU, ms | Queries |\n|---|--:|--:|--:|")
    for name, (address, form) in pages().items():
        fetch = partial(client.get if form is None else client.post, address, form)
        with CaptureQueriesContext(connection) as queries:
            if (status := fetch().status_code) not in (200, 302):
                raise SystemExit(f"{address} answered {status}.")
        count, wall, cpu = len(queries), [], []
        for _ in range(repeats):
            started = time.perf_counter(), time.process_time()
            fetch()
            wall.append(1000 * (time.perf_counter() - started[0]))
            cpu.append(1000 * (time.process_time() - started[1]))
        medians.append(statistics.median(wall))
        print(f"| {name} | {medians[-1]:.0f} | {statistics.median(cpu):.0f} | {count} |", flush=True)
    return max(medians)


if __name__ == "__main__":
    main()
