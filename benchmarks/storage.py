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

from benchmarks.sealing import text_pdf
from sayso.demo import cast
from sayso.demo.partner import Json, Partner
from sayso.model_downloads import fetch_open_model, fetch_voices
from sayso.running.sandbox import model_settings, running, sandbox_environment
from speech import audio
from telephony.carriers.twilio.softphone.phone import Exchange, dial
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, ScriptedCaller, Speech, digits_from
from tests.harness.processes import set_up

PAGES = 20
READINGS = (cast.TENANCY, cast.INSURANCE, cast.BENEFIT, cast.PAYMENT)
HISS = 33  # 60 dB below full scale. A real line is never silent, and silence would cost nothing to store.
SEALED_WITHIN_SECONDS = 600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speaker-model", type=Path, help="without it, voices are checked by MLLR alone")
    speaker_model = parser.parse_args().speaker_model
    with tempfile.TemporaryDirectory(prefix="sayso-storage-") as folder:
        measure(Path(folder), speaker_model)


def measure(folder: Path, speaker_model: Path | None) -> None:
    fetch_voices()
    token, pdf = secrets.token_hex(), text_pdf(PAGES)
    environment = sandbox_environment(
        folder,
        SAYSO_LOG_LEVEL="WARNING",
        SAYSO_TWILIO_AUTH_TOKEN=token,
        SAYSO_SPEAKER_MODEL=str(speaker_model.resolve()) if speaker_model else "",
        **model_settings(None, fetch_open_model()),
    )
    url, data = f"http://127.0.0.1:{environment['SAYSO_PORT']}", Path(environment["SAYSO_DATA_DIR"])
    partner = Partner(url, set_up(environment).key)
    with running(environment):
        before = stored_in(data)
        sent = [
            partner.send(f"Agreement {n}", each.text, {"external_id": str(n), "name": f"Signer {n}"}, pdf=pdf)
            for n, each in enumerate(READINGS)
        ]
        asyncio.run(_call_all(sent, Exchange(url, token)))
        states = Counter(_settled(partner, signature) for signature in sent)
        grown = stored_in(data) - before

    if set(states) != {"completed"}:
        raise SystemExit(f"Not every document was sealed: {dict(states)}")
    each = {part: size / len(sent) for part, size in grown.items()}
    each["documents"] -= len(pdf)
    reading = np.mean([audio.seconds(each.samples()) for each in READINGS])
    print(f"{len(sent)} calls, with readings of {reading:.1f} s on average.")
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


async def _call_all(sent: Sequence[Json], exchange: Exchange) -> None:
    hiss = np.random.default_rng(0).normal(0, HISS, 60 * audio.RATE)

    async def call(signature: Json, reading: cast.Reading) -> None:
        clean = reading.samples()
        speech = Speech("", np.clip(clean + hiss[: len(clean)], -32768, 32767).astype(np.int16))
        caller = ScriptedCaller(
            signature["access_code"], [speech], digits_from(VOICES_FOLDER / reading.voice)
        )
        async with dial(exchange) as phone:
            phone.background = itertools.cycle(audio.chunks(hiss.astype(np.int16)))
            await caller.follow(phone)

    await asyncio.gather(*map(call, sent, READINGS))


def _settled(partner: Partner, signature: Json) -> str:
    path = f"/documents/{signature['document_id']}"
    return partner.wait_for(path, lambda found: found["state"] != "open", SEALED_WITHIN_SECONDS)["state"]


if __name__ == "__main__":
    main()
