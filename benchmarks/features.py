"""Time each feature as its user meets it, on a small input and a large one. See docs/measurements.md."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from uuid import uuid4

import httpx
import numpy as np

from benchmarks.sealing import text_pdf
from sayso.demo import cast
from sayso.demo.partner import Json, Partner
from sayso.model_downloads import fetch_open_model, fetch_voices, fetch_word_model
from sayso.running.sandbox import model_settings, running, sandbox_environment
from speech import audio
from tests.harness.processes import set_up
from tests.harness.usage import Usage

Work = Callable[[], object]
Prepare = Callable[[], Work]  # only the work that it gives is timed


class Features:
    def __init__(self, partner: Partner) -> None:
        self._partner, self._pdf = partner, text_pdf(20)

    def all(self) -> Iterator[tuple[str, Prepare]]:
        for pages in (20, 1000):
            yield f"Open the signing page, {pages:,} pages", partial(self._page, pages, "")
            yield f"Draw the last of {pages:,} pages", partial(self._page, pages, f"/pages/{pages}.png")
        yield "Upload a reading, and get its verdict", partial(self._upload, 0)
        yield "The same within 4 minutes of silence", partial(self._upload, 4)
        yield "Hand over an upload of an hour", partial(self._upload, 60)
        yield "Send a statement", lambda: partial(self._send, cast.TENANCY.text)
        yield "Send a statement in Spanish", lambda: partial(self._send, cast.ELECTRICITY.text, "es")
        for steps in (3, 30):
            yield f"Send a script of {steps} steps", partial(self._script, steps)

    def _send(self, wording: str | list[Json], language: str = "en", pdf: bytes = b"") -> Json:
        signer = {"external_id": str(uuid4()), "name": "Sample Signer", "language": language}
        return self._partner.send("Agreement", wording, signer, pdf=pdf or self._pdf)

    def _script(self, steps: int) -> Work:
        amounts = np.random.default_rng().integers(100, 9999, steps)
        return partial(self._send, [{"ask": f"Will you pay ${n}?", "answer": "yes"} for n in amounts])

    def _page(self, pages: int, path: str) -> Work:
        pdf = text_pdf(pages).replace(b"untitled", uuid4().hex[:8].encode())  # so that no cache holds it
        link = self._send(cast.TENANCY.text, pdf=pdf)["link"]
        return lambda: self._partner.http.get(link + path).raise_for_status()

    def _upload(self, minutes: int) -> Work:
        path = f"/signatures/{self._send(cast.TENANCY.text)['id']}/recording"
        file = audio.to_wav(np.concatenate([cast.TENANCY.samples(), audio.silence(60 * minutes)]))
        details = {"consent": "Agreed.", "voiceprint_consent": "true"}
        return lambda: self._partner.http.post(path, data=details, files={"file": file}).raise_for_status()


def seconds(work: Work) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def report(what: str, times: list[float], workers: float = 0) -> None:
    print(f"| {what} | {1000 * times[0]:,.0f} | {1000 * median(times):,.0f} | {workers:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = range(parser.parse_args().repeats)
    fetch_voices()
    with tempfile.TemporaryDirectory(prefix="sayso-features-") as folder:
        models = model_settings(fetch_word_model(), fetch_open_model())
        environment = sandbox_environment(Path(folder), SAYSO_LOG_LEVEL="WARNING", **models)
        url = f"http://127.0.0.1:{environment['SAYSO_PORT']}"
        partner = Partner(url, set_up(environment).key)
        print("| | First time, ms | Median, ms | Workers' CPU afterwards, s |\n|---|--:|--:|--:|")
        command = partial(subprocess.run, env=environment, check=True, capture_output=True)
        ask_for_help = partial(command, [sys.executable, "-m", "sayso", "--help"])
        report("`sayso --help`", [seconds(ask_for_help) for _ in repeats])
        began = time.monotonic()
        with running(environment) as server:
            httpx.get(f"{url}/ready", trust_env=False).raise_for_status()
            report("`sayso serve`, until it is ready", [time.monotonic() - began])
            usage = Usage(server.pid)
            for what, prepare in Features(partner).all():
                works = [prepare() for _ in repeats]
                usage.let_workers_settle()
                before, times = usage.cpu_seconds()["workers"], [seconds(work) for work in works]
                usage.let_workers_settle()
                report(what, times, (usage.cpu_seconds()["workers"] - before) / len(works))


if __name__ == "__main__":
    main()
