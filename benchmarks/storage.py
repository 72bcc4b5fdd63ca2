"""Measure all that is stored for a signature, from real calls. See docs/measurements.md."""

import argparse
import asyncio
import itertools
import secrets
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.calls import DATA
from benchmarks.load.callers import DIGITS, TRIES, Script, corpus_scripts, synthetic_scripts
from benchmarks.sealing import text_pdf
from sayso.demo.partner import Json, Partner
from sayso.model_downloads import fetch_open_model, fetch_voices
from sayso.running.sandbox import model_settings, running, sandbox_environment
from speech import audio
from telephony.carriers.twilio.softphone.phone import Exchange, dial
from telephony.carriers.twilio.softphone.scripted import ScriptedCaller, Speech
from tests.harness.processes import set_up

PAGES = 20
HISS = 33  # 60 dB below full scale. A real line is never silent, and silence would cost nothing to store.
SEALED_WITHIN_SECONDS = 600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10)
    count, corpus = parser.parse_args().calls, DATA / "corpus" / "statement"
    scripts = corpus_scripts(corpus, count, None) if corpus.is_dir() else synthetic_scripts(count)
    with tempfile.TemporaryDirectory(prefix="sayso-storage-") as folder:
        measure(scripts, Path(folder))


def measure(scripts: Sequence[Script], folder: Path) -> None:
    fetch_voices()
    token, pdf, speaker_model = secrets.token_hex(), text_pdf(PAGES), DATA / "models" / "campplus.onnx"
    environment = sandbox_environment(
        folder,
        SAYSO_LOG_LEVEL="WARNING",
        SAYSO_TWILIO_AUTH_TOKEN=token,
        SAYSO_SPEAKER_MODEL=str(speaker_model.resolve()) if speaker_model.is_file() else "",
        **model_settings(None, fetch_open_model()),
    )
    url, data = f"http://127.0.0.1:{environment['SAYSO_PORT']}", Path(environment["SAYSO_DATA_DIR"])
    partner = Partner(url, set_up(environment).key)
    with running(environment):
        before = stored_in(data)
        sent = [
            partner.send(f"Agreement {n}", each.text, {"external_id": str(n), "name": f"Signer {n}"}, pdf=pdf)
            for n, each in enumerate(scripts)
        ]
        asyncio.run(_call_all(sent, scripts, Exchange(url, token)))
        states = Counter(_settled(partner, signature) for signature in sent)
        grown = stored_in(data) - before

    # One that waits for an auditor has all but its sealed files.
    each = {
        part: size / (states["completed"] if part == "evidence" else len(sent))
        for part, size in grown.items()
    }
    each["documents"] -= len(pdf)
    reading = np.mean([audio.seconds(script.samples) for script in scripts])
    print(f"{len(sent)} calls, with readings of {reading:.1f} s on average: {dict(states)}")
    print("| Stored for each, without the sender's PDF | kB |\n|---|--:|")
    for part, size in (*sorted(each.items()), ("In all", sum(each.values()))):
        print(f"| {part} | {size / 1000:,.0f} |")


def stored_in(data: Path) -> Counter[str]:
    """Bytes in each folder of the file store, and in the database's tables and indexes."""
    sizes: Counter[str] = Counter()
    for path in filter(Path.is_file, (store := data / "files").rglob("*")):
        sizes[path.relative_to(store).parts[0]] += path.stat().st_size
    with closing(sqlite3.connect(data / "database" / "sayso.sqlite3")) as database:
        used = "SELECT (page_count - freelist_count) * page_size"
        tables = "pragma_page_count(), pragma_freelist_count(), pragma_page_size()"
        [sizes["database"]] = database.execute(f"{used} FROM {tables}").fetchone()
    return sizes


async def _call_all(sent: Sequence[Json], scripts: Sequence[Script], exchange: Exchange) -> None:
    async def call(signature: Json, script: Script) -> None:
        hiss = np.random.default_rng(0).normal(0, HISS, 60 * audio.RATE).astype(np.int16)
        async with dial(exchange) as phone:
            phone.background = itertools.cycle(audio.chunks(hiss))
            await ScriptedCaller(
                signature["access_code"], [Speech("", script.samples)] * TRIES, DIGITS[script.language]
            ).follow(phone)

    await asyncio.gather(*map(call, sent, scripts))


def _settled(partner: Partner, signature: Json) -> str:
    path = f"/documents/{signature['document_id']}"
    return partner.wait_for(path, lambda found: found["state"] != "open", SEALED_WITHIN_SECONDS)["state"]


if __name__ == "__main__":
    main()
