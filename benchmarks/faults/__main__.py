"""Drive signatures through the production parts while breaking each in turn, and count what went wrong."""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.faults.errands import errands_for
from benchmarks.faults.injuries import Injuries
from sayso.model_downloads import fetch_open_model, fetch_voices, fetch_word_model
from sayso.running.sandbox import model_settings
from tests.harness.cluster import Cluster
from tests.harness.judging import Outside
from tests.harness.receiver import Receiver
from tests.harness.servers import S3, Postgres, Redis
from tests.harness.signers import Errand

CALLS_AT_ONCE = 4
WITHOUT_SWEEP = (sys.executable, "-m", "benchmarks.faults.without_sweep")


def say(text: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {text}", file=sys.stderr, flush=True)


async def drive(shares: list[list[Errand]], injuries: Injuries) -> int:
    """Run each share of the errands under a fault of its own. Returns how many faults were injected."""
    cluster, lines = injuries.cluster, asyncio.Semaphore(CALLS_AT_ONCE)
    exchange, injected = cluster.exchange(cluster.the("calls")), 0

    async def run(errand: Errand) -> None:
        async with lines:
            await errand.run(cluster.partner, exchange)

    for errands, fault in zip(shares, injuries.all(), strict=True):
        await asyncio.to_thread(injuries.wait_for_workers)
        traffic = asyncio.gather(*map(run, errands))
        while not (traffic.done() or any(each.believes_signed for each in errands)):
            await asyncio.sleep(0.1)
        try:
            await asyncio.to_thread(fault)
            injected += 1
            say(f"Injected: {fault.__name__.replace('_', ' ')}.")
        except TimeoutError as error:
            say(f"Not injected: {fault.__name__}. {error}")
        await traffic
    return injected


def measure(signatures: int, *, sweep: bool, settle_seconds: float, folder: Path) -> dict[str, int]:
    with ExitStack() as stack:
        postgres, redis, s3 = (
            stack.enter_context(Postgres()),
            stack.enter_context(Redis()),
            stack.enter_context(S3()),
        )
        settings = postgres.settings | redis.settings | s3.settings | {"SAYSO_JOB_LEASE_SECONDS": "15"}
        settings |= model_settings(fetch_word_model(), fetch_open_model())
        fetch_voices()
        cluster, receiver = stack.enter_context(Cluster(folder, settings)), stack.enter_context(Receiver())
        for kind in ("web", "calls", "worker"):
            cluster.add(kind)
        cluster.add("schedule", () if sweep else WITHOUT_SWEEP)
        cluster.wait_until_ready()
        cluster.partner.http.post("/webhooks", json={"url": receiver.url}).raise_for_status()

        injuries = Injuries(cluster, postgres, redis, s3, receiver)
        shares = errands_for(signatures, len(injuries.all()))
        errands, faults = [each for share in shares for each in share], asyncio.run(drive(shares, injuries))

        def outside() -> Outside:
            return Outside(
                cluster.partner, errands, [each.event for each in receiver.received if each.status < 300]
            )

        def stuck() -> list[str]:
            return outside().stuck() + injuries.unrendered()

        say("Waiting for the work to settle.")
        deadline = time.monotonic() + settle_seconds
        while time.monotonic() < deadline and (stuck() or outside().undelivered()):
            time.sleep(2)
        found = {"lost": outside().lost(), "duplicated": outside().duplicated(), "stuck": stuck()}
        for kind, cases in found.items():
            for case in cases[:20]:
                say(f"{kind}: {case}")
        signed = sum(errand.believes_signed for errand in errands)
        return {"signatures": signed, "faults": faults, **{kind: len(cases) for kind, cases in found.items()}}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--signatures", type=int, default=200)
    parser.add_argument(
        "--no-sweep", action="store_true", help="switch the sweep off, to see the harness fail"
    )
    parser.add_argument(
        "--settle", type=float, default=300, metavar="SECONDS", help="how long work may take to end"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the processes' logs here")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if missing := [kind.program for kind in (Postgres, Redis, S3) if not kind.find()]:
        parser.error(f"{', '.join(missing)} must be installed: run `make servers`")
    with tempfile.TemporaryDirectory(prefix="sayso-faults-") as scratch:
        folder = options.keep or Path(scratch)
        figures = measure(
            options.signatures, sweep=not options.no_sweep, settle_seconds=options.settle, folder=folder
        )
    print(json.dumps(figures) if options.json else "\n".join(f"{name:<12}{n}" for name, n in figures.items()))
    sys.exit(any(figures[name] for name in ("lost", "duplicated", "stuck")))


if __name__ == "__main__":
    main()
