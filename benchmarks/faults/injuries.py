"""The faults. Each returns once what it broke is running again, unless Sayso must mend that itself."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psycopg

from signatures.background.queues import HTTP_QUEUE, WORK_QUEUE
from tests.harness.cluster import Cluster
from tests.harness.processes import celery_worker, family
from tests.harness.receiver import Receiver
from tests.harness.servers import S3, Postgres, Redis, Server

OUTAGE_SECONDS = 3
WAIT_SECONDS = 120
JOB_UNDER_WAY = "SELECT 1 FROM signatures_job WHERE lease IS NOT NULL"
CHECKS = "name IN ('hear_again', 'check_voice', 'seal')"


@dataclass
class Injuries:
    cluster: Cluster
    postgres: Postgres
    redis: Redis
    s3: S3
    receiver: Receiver

    def all(self) -> list[Callable[[], None]]:
        return [
            self.kill_worker_in_mid_check,
            self.kill_call_server,
            self.flush_redis,
            self.restart_postgres,
            self.fail_receiver,
            self.kill_worker_in_mid_seal,
            self.restart_redis,
            self.stop_s3,
            self.kill_web_server,
            self.kill_worker_in_mid_hearing,
            self.kill_worker_in_mid_rendering,
            self.kill_worker_in_mid_upload,
            self.freeze_worker_in_mid_job,
        ]

    def wait_for_workers(self) -> None:
        """A fault cannot hurt a worker that is still starting, nor a job that is deep in a backlog."""
        self._wait_until(lambda: self.redis.consumers() == len((WORK_QUEUE, HTTP_QUEUE)))
        with suppress(TimeoutError):
            self._wait_for_row(f"SELECT 1 WHERE (SELECT count(*) FROM signatures_job WHERE {CHECKS}) < 4")

    def unrendered(self) -> list[str]:
        """No partner can see this, because a call renders whatever is missing."""
        with self._database() as database:
            rows = database.execute("SELECT signature_id FROM telephony_pendingrendering").fetchall()
        return [f"the texts of {signature} are not rendered" for (signature,) in rows]

    def kill_worker_in_mid_check(self) -> None:
        self._kill("worker", when=f"{JOB_UNDER_WAY} AND name = 'check_voice'")

    def kill_worker_in_mid_seal(self) -> None:
        self._kill("worker", when=f"{JOB_UNDER_WAY} AND name = 'seal'")

    def kill_worker_in_mid_hearing(self) -> None:
        self._kill("worker", when=f"{JOB_UNDER_WAY} AND name = 'hear_again'")

    def kill_worker_in_mid_rendering(self) -> None:
        self._kill("worker", when=f"{JOB_UNDER_WAY} AND name = 'render_speech'")

    def kill_worker_in_mid_upload(self) -> None:
        self._kill("worker", when=f"{JOB_UNDER_WAY} AND name = 'check_upload'")

    def freeze_worker_in_mid_job(self) -> None:
        """It neither works nor dies, and nothing here wakes it."""
        worker = celery_worker(self.cluster.the("worker").process.pid)
        self._wait_for_row(f"{JOB_UNDER_WAY} AND name = 'check_voice'")
        worker.suspend()

    def kill_call_server(self) -> None:
        """At the worst moment: a caller has signed, and their call is not yet stored."""
        self._kill(
            "calls",
            when="SELECT 1 FROM signatures_signature s JOIN signatures_call c ON c.id = s.signed_in_id "
            "WHERE c.recording_id IS NULL AND s.signed_at > now() - interval '0.2 s'",
        )

    def kill_web_server(self) -> None:
        self._kill("web", when="SELECT 1")

    def flush_redis(self) -> None:
        """With the workers paused, so that there are messages to lose."""
        with self.cluster.paused("worker"):
            self._wait_until(self.redis.holds_messages)
            self.redis.flush()

    def restart_redis(self) -> None:
        self._wait_for_row(JOB_UNDER_WAY)
        _interrupt(self.redis)

    def restart_postgres(self) -> None:
        _interrupt(self.postgres)

    def stop_s3(self) -> None:
        _interrupt(self.s3)

    def fail_receiver(self) -> None:
        before, self.receiver.status = len(self.receiver.received), 500
        try:
            self._wait_until(lambda: len(self.receiver.received) >= before + 5)
        finally:
            self.receiver.status = 204

    def _kill(self, kind: str, *, when: str) -> None:
        part = self.cluster.the(kind)
        listed = family(part.process.pid)
        self._wait_for_row(when)
        part.kill(listed)
        part.start()
        part.wait_until_ready()

    def _database(self) -> psycopg.Connection:
        return psycopg.connect(self.cluster.settings["DATABASE_URL"], autocommit=True)

    def _wait_for_row(self, query: str) -> None:
        with self._database() as database:
            self._wait_until(lambda: database.execute(query).fetchone())

    def _wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("The moment for this fault never came.")
            time.sleep(0.01)


def _interrupt(server: Server) -> None:
    server.stop()
    time.sleep(OUTAGE_SECONDS)
    server.start()
