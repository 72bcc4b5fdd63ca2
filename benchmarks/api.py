"""Time the REST API of a running Sayso that holds many documents. See docs/measurements.md."""

import argparse
import asyncio
import os
import random
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import django
import httpx
import numpy as np

from benchmarks.calls import DATA, log
from benchmarks.sealing import text_pdf, timed
from sayso.demo import cast
from sayso.demo.partner import Json, Partner
from sayso.model_downloads import fetch_open_model, fetch_voices, fetch_word_model
from sayso.running.sandbox import enter_sandbox, model_settings, running
from tests.harness.receiver import Receiver
from tests.harness.servers import Postgres
from tests.harness.usage import Usage

WARM_UP = 5
CALL_SPEED = 20  # the goodbye is over at once, so hardly any of the voice check happens before the hang-up
WEBHOOK_WITHIN = 120


@dataclass(frozen=True)
class Figure:
    what: str
    median_ms: float
    p95_ms: float
    cpu_ms: float  # of all the server's processes, for each

    @classmethod
    def of(cls, what: str, seconds: Sequence[float], cpu_seconds: float) -> Self:
        median, p95 = 1000 * np.percentile(seconds, [50, 95])
        return cls(what, median, p95, 1000 * cpu_seconds / len(seconds))

    def __str__(self) -> str:
        return f"| {self.what} | {self.median_ms:,.1f} | {self.p95_ms:,.1f} | {self.cpu_ms:,.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000, help="stored beforehand")
    parser.add_argument("--requests", type=int, default=300, help="of each kind")
    parser.add_argument("--signers", type=int, default=20, help="each of whom signs twice by telephone")
    parser.add_argument("--rows", type=int, default=10_000, help="in the batch")
    parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
    parser.add_argument("--speaker-model", type=Path, default=DATA / "models" / "campplus.onnx")
    options = parser.parse_args()

    fetch_voices()
    with ExitStack() as stack:
        enter_sandbox(
            Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sayso-api-"))),
            SAYSO_LOG_LEVEL="WARNING",
            SAYSO_TWILIO_AUTH_TOKEN=secrets.token_hex(),
            SAYSO_ALLOWED_NETWORKS="127.0.0.1",
            SAYSO_REQUESTS_PER_MINUTE="60000",
            SAYSO_SPEAKER_MODEL=str(options.speaker_model.resolve())
            if options.speaker_model.is_file()
            else "",
            **model_settings(fetch_word_model(), fetch_open_model()),
            **stack.enter_context(Postgres()).settings if options.postgres else {},
        )
        key, ids = prepare(options.documents)
        bench = Bench(key, Usage(stack.enter_context(running(os.environ)).pid))
        print("| | Median, ms | 95th percentile, ms | Server's CPU, ms |\n|---|--:|--:|--:|")
        for figure in bench.requests(ids, options.requests):
            print(figure, flush=True)
        bench.usage.let_workers_settle()
        for figure in bench.calls(options.signers):
            print(figure, flush=True)
        if options.rows:
            sheet = bench.batch(options.rows)
            for figure in bench.calls(options.signers // 4, ", while a sheet's speech is rendered"):
                print(figure, flush=True)
            print(f"\n{sheet}")


def prepare(documents: int) -> tuple[str, list[Any]]:
    """An API key, and the ids of the documents."""
    django.setup()
    from partners.access import keys
    from sayso.running.startup_checks import prepare_database
    from signatures.models import Document, Organisation
    from tests.harness.seeding import seed

    prepare_database()
    log(f"Storing {documents:,} documents.")
    seed(organisation := Organisation.objects.create(name="Benchmark"), documents)
    key = keys.create(organisation, name="Benchmark", by="benchmark")[1]
    return key, list(Document.objects.values_list("pk", flat=True))


class Bench:
    def __init__(self, key: str, usage: Usage) -> None:
        self.url = f"http://127.0.0.1:{os.environ['SAYSO_PORT']}"
        self.partner, self.usage, self.pdf = Partner(self.url, key), usage, text_pdf(20)
        self.http = self.partner.http
        self.http.event_hooks = {"response": [httpx.Response.raise_for_status]}

    def create(self, statement: str, signer: str) -> Json:
        person = {"external_id": signer, "name": "Sample Signer", "phone": "202 555 0143"}
        pdf = self.pdf.replace(b"untitled", secrets.token_hex(4).encode())  # no two are the same
        return self.partner.send("Agreement", statement, person, pdf=pdf, once=str(uuid4()))

    def requests(self, ids: list[Any], count: int) -> Iterator[Figure]:
        chance, cursor = random.Random(0), ""

        def next_page() -> httpx.Response:
            nonlocal cursor
            response = self.http.get("/documents", params={"cursor": cursor})
            cursor = response.json()["next_cursor"] or ""
            return response

        def listing(name: str, value: Callable[[], str]) -> Callable[[], httpx.Response]:
            return lambda: self.http.get("/documents", params={name: value()})

        kinds: dict[str, Callable[[], object]] = {
            "Read a document": lambda: self.http.get(f"/documents/{chance.choice(ids)}"),
            "List a page of 20": next_page,
            "List by state": listing("state", lambda: chance.choice(["open", "in_review", "voided"])),
            "List by external id": listing("external_id", lambda: f"document-{chance.randrange(len(ids))}"),
            "List by signer": listing("signer", lambda: f"signer-{chance.randrange(len(ids) // 4)}"),
            f"Create a document ({len(self.pdf) // 1000} kB PDF)": lambda: self.create(
                cast.TENANCY.text.replace("950", str(chance.randrange(100, 9999))), str(uuid4())
            ),
            "Read 20 events": lambda: self.http.get("/events"),
        }
        for what, request in kinds.items():
            for _ in range(WARM_UP):
                request()
            yield self._figure(what, (timed(request)[0] for _ in range(count)))

    def calls(self, signers: int, when: str = "") -> Iterator[Figure]:
        """Each signer then withdraws consent, or the next would be flagged for their voice and recordings."""
        if not signers:
            return
        with Receiver() as receiver:
            endpoint = self.http.post("/webhooks", json={"url": receiver.url}).json()
            first, second = [], []
            for signer in (f"caller-{uuid4()}" for _ in range(signers)):
                first.append(self._sign(cast.TENANCY, signer, receiver))
                second.append(self._sign(cast.INSURANCE, signer, receiver))
                self.http.delete(f"/signers/{signer}/voiceprint")
            self.http.delete(f"/webhooks/{endpoint['id']}")
        for who, signings in (("a new signer", first), ("a returning signer", second)):
            waits, cpu = zip(*signings, strict=True)
            yield Figure.of(f"From hang-up to `document.completed`, {who}{when}", waits, sum(cpu))

    def _sign(self, reading: cast.Reading, signer: str, receiver: Receiver) -> tuple[float, float]:
        """Seconds from the hang-up to the webhook, and of the server's CPU for the whole signing."""
        from telephony.carriers.twilio.softphone.phone import Exchange
        from telephony.carriers.twilio.softphone.scripted import (
            VOICES_FOLDER,
            ScriptedCaller,
            Speech,
            digits_from,
        )

        cpu = self.cpu()
        signature = self.create(reading.text, signer)
        speech, digits = Speech("", reading.samples()), digits_from(VOICES_FOLDER / reading.voice)
        exchange = Exchange(self.url, os.environ["SAYSO_TWILIO_AUTH_TOKEN"])
        receiver.received.clear()
        asyncio.run(
            ScriptedCaller(signature["access_code"], [speech] * 3, digits).call(exchange, speed=CALL_SPEED)
        )
        hung_up = time.monotonic()
        while "document.completed" not in receiver.types:
            if "signature.flagged" in receiver.types or time.monotonic() > hung_up + WEBHOOK_WITHIN:
                raise SystemExit(f"The document was not completed: {self.partner.checked(signature)}")
            time.sleep(0.02)
        return receiver.received[receiver.types.index("document.completed")].at - hung_up, self.cpu() - cpu

    def batch(self, rows: int) -> str:
        """Meanwhile single documents are created, to show whether the batch holds them up."""
        statement = cast.TENANCY.text.replace("$950", "{{rent}}")
        details = {"name": "Tenancy", "title": "Tenancy", "statement": statement}
        template = self.partner.upload("/templates", self.pdf, details).json()
        lines = (f"tenant-{n},Sample Signer,(202) 555-0143,${100 + n}" for n in range(rows))
        sheet = "\n".join(["external_id,name,phone,rent", *lines]).encode()

        began, cpu = time.monotonic(), self.cpu()
        response = self.partner.upload("/batches", sheet, {"template_id": template["id"]})
        path = f"/batches/{response.json()['id']}"
        waits = list(self._creating_until(path, "ready"))
        checked = time.monotonic()
        self.http.post(f"{path}/send", json={})
        waits += self._creating_until(path, "sent")
        sent, (usual, longest) = self.partner.read(path)["sent"], 1000 * np.percentile(waits, [95, 100])
        return (
            f"A sheet of {sent:,} rows was taken in {response.elapsed.total_seconds():.1f} s, "
            f"checked in {checked - began:.0f} s and sent in {time.monotonic() - checked:.0f} s, "
            f"with {self.cpu() - cpu:.0f} s of CPU. Meanwhile, creating a document took "
            f"{usual:.0f} ms at the 95th percentile, and {longest:.0f} at most."
        )

    def _creating_until(self, path: str, state: str) -> Iterator[float]:
        while (found := self.partner.read(path)["state"]) != state:
            if found == "failed":
                raise SystemExit("The batch failed.")
            yield timed(lambda: self.create(cast.TENANCY.text, str(uuid4())))[0]
            time.sleep(0.5)

    def cpu(self) -> float:
        return self.usage.cpu_seconds().total()

    def _figure(self, what: str, seconds: Iterator[float]) -> Figure:
        self.usage.let_workers_settle()
        before, taken = self.cpu(), list(seconds)
        return Figure.of(what, taken, self.cpu() - before)


if __name__ == "__main__":
    main()
