"""What a signature costs on the production parts, and how that grows: the figures for docs/production.md."""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psycopg

from benchmarks.cluster import Cluster
from benchmarks.load.usage import Usage
from benchmarks.receiver import Receiver
from benchmarks.sealing import text_pdf
from benchmarks.servers import S3, Postgres, Redis
from sayso.demo.cast import INSURANCE, TENANCY, Reading
from telephony.prompts import Prompt
from telephony.softphone.scripted import VOICES_FOLDER, ScriptedCaller, Speech, digits_from

SPEED = 50
SEED = (
    "from benchmarks.seeding import seed; from signatures.models import Organisation; "
    "seed(Organisation.objects.get(), {})"
)


@dataclass
class Bench:
    cluster: Cluster
    postgres: Postgres
    s3: S3

    def sign(self, signers: Sequence[str], reading: Reading, *, times: int = 1, pages: int = 2) -> None:
        """One document and one call for each signer. `times` repeats the statement to lengthen it."""
        speech = Speech("", np.tile(reading.samples(), times))
        exchange, pdf = self.cluster.exchange(*self.cluster.of_kind("calls")), text_pdf(pages)
        for signer in signers:
            details = {
                "title": "Agreement",
                "statement": " ".join([reading.text] * times),
                "signers": [{"external_id": signer, "name": signer}],
            }
            sent = self.cluster.partner.http.post(
                "/documents", data={"details": json.dumps(details)}, files={"file": pdf}
            )
            code = sent.raise_for_status().json()["signatures"][0]["access_code"]
            caller = ScriptedCaller(code, [speech] * 3, digits_from(VOICES_FOLDER / reading.voice))
            if Prompt.SIGNED not in asyncio.run(caller.call(exchange, speed=SPEED)):
                raise RuntimeError(f"{signer} could not sign.")

    def ask(self, sql: str) -> int:
        with psycopg.connect(self.cluster.settings["DATABASE_URL"]) as database:
            return database.execute(sql).fetchall()[0][0]

    def drain(self) -> None:
        while self.ask("SELECT count(*) FROM signatures_job WHERE name IN ('check_voice', 'seal')"):
            time.sleep(0.1)

    def cpu(self) -> dict[str, float]:
        families = [(part.kind, part.family()) for part in self.cluster.parts]
        families += [("database", self.postgres.family()), ("store", self.s3.family())]
        seconds: dict[str, float] = defaultdict(float)
        for kind, family in families:
            seconds[kind] += sum(sum(process.cpu_times()[:4]) for process in family)
        return seconds

    def stored_bytes(self) -> int:
        pages = self.s3.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.cluster.settings["SAYSO_S3_BUCKET"]
        )
        return sum(each["Size"] for page in pages for each in page.get("Contents", []))

    def cost(self, name: str, signers: Sequence[str], reading: Reading, **size: int) -> None:
        before, stored = self.cpu(), self.stored_bytes()
        with ExitStack() as stack:
            usages = [stack.enter_context(Usage(part.process.pid)) for part in self.cluster.parts[:3]]
            self.sign(signers, reading, **size)
            self.drain()
        spent = {kind: seconds - before[kind] for kind, seconds in self.cpu().items()}
        cpu = " | ".join(
            f"{spent[kind] / len(signers):.2f}" for kind in ("web", "calls", "worker", "database", "store")
        )
        memory = " / ".join(f"{usage.peak.total() >> 20}" for usage in usages)
        print(
            f"| {name} | {cpu} | {memory} | {(self.stored_bytes() - stored) / len(signers) / 1e6:.1f} |",
            flush=True,
        )

    def throughput(self, signers: Sequence[str]) -> None:
        """Let a backlog of second signatures build up, and time the workers as they clear it."""
        self.sign(signers, TENANCY)
        self.drain()
        with self.cluster.paused("worker"):
            self.sign(signers, INSURANCE)
        started = time.monotonic()
        self.drain()
        hourly, workers = (
            len(signers) * 3600 / (time.monotonic() - started),
            len(self.cluster.of_kind("worker")),
        )
        print(
            f"{workers} worker(s): {hourly:,.0f} signatures an hour, {hourly / workers:,.0f} for each core",
            flush=True,
        )

    def seed(self, documents: int) -> None:
        command = [
            sys.executable,
            "-m",
            "sayso",
            "manage",
            "shell",
            "--no-imports",
            "-c",
            SEED.format(documents),
        ]
        subprocess.run(command, env=self.cluster.parts[0].environment, check=True, stdout=sys.stderr)


def run(bench: Bench, count: int, documents: int) -> None:
    def people(group: str, number: int = count) -> list[str]:
        return [f"{group} {each}" for each in range(number)]

    bench.sign(people("Warm-up", 2), TENANCY)
    bench.sign(people("Usual"), TENANCY)
    bench.drain()
    print("| Case | Web | Calls | Worker | PostgreSQL | S3 | Peak MB: web / calls / worker | MB stored |")
    bench.cost("Usual: a second signature", people("Usual"), INSURANCE)
    bench.cost("Ten times the recording", people("Long", 2), TENANCY, times=10)
    bench.cost("20 pages", people("Pages", 3), TENANCY, pages=20)
    bench.cost("200 pages", people("More pages", 3), TENANCY, pages=200)
    for earlier, name in ((3, "3 earlier signatures"), (24, "30 earlier signatures")):
        bench.sign(["Regular"] * earlier, TENANCY)
        bench.drain()
        bench.cost(name, ["Regular"] * 3, TENANCY)
    bench.seed(documents)
    bench.cost(f"{documents:,} documents stored", people("Late"), TENANCY)
    bench.throughput(people("One", 3 * count))
    second = bench.cluster.add("worker")
    time.sleep(10)
    Usage(second.process.pid).let_workers_settle()
    bench.throughput(people("Two", 3 * count))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    parser.add_argument("speaker_model", type=Path)
    parser.add_argument("--signers", type=int, default=6, help="in each case")
    parser.add_argument("--documents", type=int, default=100_000, help="stored for the large-table case")
    options = parser.parse_args()
    with Postgres() as postgres, Redis() as redis, S3() as s3, tempfile.TemporaryDirectory() as folder:
        model = {"SAYSO_SPEAKER_MODEL": str(options.speaker_model.resolve())}
        settings = postgres.settings | redis.settings | s3.settings | model
        with Cluster(Path(folder), settings) as cluster, Receiver() as receiver:
            for kind in ("web", "calls", "worker", "schedule"):
                cluster.add(kind)
            cluster.wait_until_ready()
            cluster.partner.http.post("/webhooks", json={"url": receiver.url}).raise_for_status()
            run(Bench(cluster, postgres, s3), options.signers, options.documents)


if __name__ == "__main__":
    main()
