"""Place overlapping calls in real time, and measure them. See docs/measurements.md."""

import argparse
import asyncio
import json
import os
import secrets
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean

import numpy as np
import psutil
import uvloop

from benchmarks.load.callers import DIGITS, LoadCaller, Script, corpus_scripts, synthetic_scripts
from benchmarks.word_model import chosen_word_model, offer_word_model
from sayso.demo.partner import Partner
from sayso.model_downloads import fetch_open_model, fetch_voices
from sayso.running.sandbox import model_settings, running, sandbox_environment
from speech.word_model import WordModel
from telephony.carriers.twilio.softphone.phone import Exchange
from tests.harness.processes import set_up
from tests.harness.usage import Usage

ARRIVAL_SECONDS = 15  # so little of a call that most callers read at the same time
DEFAULT_LINES = 60
SPARE_SECONDS, SECONDS_PER_CALL = 600, 8  # several times what a run takes
DATA = Path(os.environ.get("SAYSO_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared")


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=50)
    parser.add_argument("--language", choices=list(DIGITS), default="en")
    parser.add_argument(
        "--arrival", type=float, default=ARRIVAL_SECONDS, help="seconds in which all callers ring"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--corpus", type=Path, help=f"default: {DATA}/corpus/statement or languages, if it is there"
    )
    parser.add_argument("--speaker-model", type=Path, help=f"default: {DATA}/models/campplus.onnx, likewise")
    offer_word_model(parser)
    options = parser.parse_args()
    if options.calls < 1:
        parser.error("--calls must be at least 1")
    for path in filter(None, (options.corpus, options.speaker_model)):
        if not path.exists():
            parser.error(f"{path} does not exist")

    word_model = chosen_word_model(options)
    corpus = options.corpus or DATA / "corpus" / ("statement" if options.language == "en" else "languages")
    if not corpus.is_dir():
        if options.language != "en":
            parser.error(f"there is no corpus at {corpus}, and calls in that language need one")
        log(f"There is no corpus at {corpus}, so the callers have the shipped synthetic voices.")
    scripts = (
        corpus_scripts(corpus, options.calls, word_model, options.language)
        if corpus.is_dir()
        else synthetic_scripts(options.calls)
    )
    model = options.speaker_model or DATA / "models" / "campplus.onnx"
    if not model.is_file():
        log(f"There is no speaker model at {model}, so voices are checked without it, in less memory.")
    with tempfile.TemporaryDirectory(prefix="sayso-load-") as folder:
        give_up_after(SPARE_SECONDS + SECONDS_PER_CALL * options.calls)
        try:
            figures = measure(
                scripts, options.arrival, Path(folder), model if model.is_file() else None, word_model
            )
        finally:
            for server_log in Path(folder).glob("server.log"):
                sys.stderr.write(server_log.read_text()[-4000:])
    print(json.dumps(figures) if options.json else "\n".join(f"{k:18}{v}" for k, v in figures.items()))


def give_up_after(seconds: int) -> None:
    """Whatever is stuck then, the run ends and leaves no process behind."""

    def give_up(*_: object) -> None:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        raise SystemExit(f"The run had not ended after {seconds} s.")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)


def measure(
    scripts: Sequence[Script], arrival: float, folder: Path, model: Path | None, word_model: WordModel | None
) -> dict[str, float]:
    token = secrets.token_hex()
    fetch_voices()
    environment = sandbox_environment(
        folder,
        SAYSO_LOG_LEVEL="WARNING",
        SAYSO_TWILIO_AUTH_TOKEN=token,
        SAYSO_SPEAKER_MODEL=str(model.resolve()) if model else "",
        **model_settings(word_model, fetch_open_model()),
        SAYSO_MAX_CALLS=str(max(len(scripts), DEFAULT_LINES)),
    )
    url = f"http://127.0.0.1:{environment['SAYSO_PORT']}"
    partner = Partner(url, set_up(environment).key)
    with running(environment) as server, Usage(server.pid) as usage:
        callers = [LoadCaller.for_script(script, partner, number) for number, script in enumerate(scripts)]
        usage.let_workers_settle()
        log(f"Placing {len(callers)} calls.")
        before, own_before, began = usage.cpu_seconds(), time.process_time(), time.monotonic()
        uvloop.run(_call_all(callers, Exchange(url, token), arrival))
        own, took = time.process_time() - own_before, time.monotonic() - began
        log(f"The last ended after {took:.0f} s. Waiting for the voice checks, then timing each verdict.")
        usage.let_workers_settle(within=SECONDS_PER_CALL * len(callers) + SPARE_SECONDS)
        cpu = usage.cpu_seconds() - before
        signatures = [partner.checked(caller.signature) for caller in callers]
        waits = [
            wait
            for caller, signature in zip(callers, signatures, strict=True)
            for wait in caller.waits(partner, signature, word_model)
        ]

    at_once = max(sum(other.began <= caller.began < other.ended for other in callers) for caller in callers)
    log(f"{at_once} calls were under way at once.")
    log(f"Endings: {dict(Counter(caller.ending for caller in callers))}")
    log(
        "CPU seconds for each call: " + ", ".join(f"{name} {s / len(callers):.2f}" for name, s in cpu.items())
    )
    log(f"The callers themselves took {own / len(callers):.2f} s each, on the same cores.")
    log("Peak MB: " + ", ".join(f"{name} {size / 2**20:.0f}" for name, size in usage.peak.items()))
    if not waits:
        raise SystemExit("No verdict was given.")
    whole, verdicts = 1000 * np.transpose(waits)
    log(f"{len(waits)} verdicts: median {np.median(verdicts):.0f} ms, worst {max(verdicts):.0f} ms.")
    return {
        "calls": len(callers),
        "completed": sum(
            signature["state"] == "signed" and caller.ending == "signed"
            for caller, signature in zip(callers, signatures, strict=True)
        ),
        "lost": sum(caller.ending == "lost" for caller in callers),
        "verdict_p95_ms": round(np.percentile(verdicts, 95)),
        "wait_p50_ms": round(np.median(whole)),
        "wait_p95_ms": round(np.percentile(whole, 95)),
        "seconds_per_call": round(fmean(caller.ended - caller.began for caller in callers), 1),
        "peak_rss_mb": round(usage.peak.total() / 2**20),
        "calls_rss_mb": round(usage.peak_without_workers / 2**20),
    }


async def _call_all(callers: Sequence[LoadCaller], exchange: Exchange, arrival: float) -> None:
    gap = arrival / max(len(callers), 50)
    await asyncio.gather(*(caller.call(exchange, after=gap * place) for place, caller in enumerate(callers)))


if __name__ == "__main__":
    main()
