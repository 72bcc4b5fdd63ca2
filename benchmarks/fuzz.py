"""Fuzz the parsers that are our own, with atheris (the `fuzzing` extra), under caps on time and memory.

    python -m benchmarks.fuzz frames|audiosocket|statements|bundles [libFuzzer's options]

A parser may refuse its input with its own error. Any other exception, 5 s on one input, or 1 GB is a find,
and is saved in build/fuzz. So are the inputs that reach new code, for the next run.
"""

import asyncio
import io
import json
import random
import re
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris
from cryptography import x509

with atheris.instrument_imports(include=["compliance", "languages", "signatures", "telephony", "zipfile"]):
    from compliance.engine.statement import StatementError
    from compliance.statements import parse_statement, spoken_form
    from languages import locales
    from signatures.evidence.bundles.verifying import UnsoundBundleError, verify
    from telephony.carriers.asterisk import frames as audiosocket
    from telephony.carriers.twilio.frames import FrameReader, Media
    from telephony.session.line import FrameError, HungUpError

CAPS = ["-max_total_time=60", "-timeout=5", "-rss_limit_mb=1024", "-seed=1"]
CHECKOUT = Path(__file__).parents[1]
STORED = CHECKOUT / "tests/stored/0.1.0"
_JSON_TOKEN = re.compile(rb'"[^"]*"|\d+|{[^{}]*}')
_ODD_VALUES = (b"null", b"true", b"[]", b"{}", b'""', b"-1", b"1e999", b"NaN", b"9" * 5000, b'"\\ud800"')
OPENING = "I have read the whole of this agreement, and I accept it: "


def frames(data: bytes) -> None:
    reader = FrameReader()
    with suppress(FrameError, HungUpError):
        for line in data.decode(errors="replace").splitlines():
            if isinstance(body := reader.read(line), Media):
                assert body.samples.ndim == 1


def audiosocket_frames(data: bytes) -> None:
    async def read() -> None:
        reader = asyncio.StreamReader()
        reader.feed_data(data)
        reader.feed_eof()
        await audiosocket.read_ticket(reader)
        async for _ in audiosocket.read_events(reader):
            pass

    with suppress(FrameError, EOFError):
        asyncio.run(read())


def statements(data: bytes) -> None:
    with suppress(StatementError):
        statement = parse_statement(
            OPENING + data.decode(errors="ignore"), [*locales()][len(data) % len(locales())]
        )
        assert spoken_form(statement)
        assert all(way for part in statement.parts for way in part.ways)


def bundles(data: bytes) -> None:
    """Whatever verifies must hold the very manifest that was signed."""
    with suppress(UnsoundBundleError):
        seal = x509.load_pem_x509_certificates((STORED / "seal.pem").read_bytes())
        found = verify(io.BytesIO(data), seal)
        assert found.manifest == json.loads(zipfile.ZipFile(STORED / "evidence.zip").read("manifest.json"))


def _frame_seed() -> bytes:
    start = {
        "callSid": "CA",
        "customParameters": {"token": "t"},
        "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
    }
    bodies = {
        "start": start,
        "media": {"track": "inbound", "payload": "//8="},
        "dtmf": {"digit": "7"},
        "mark": {"name": "1"},
    }
    rest = [
        {"event": event, "sequenceNumber": str(number), "streamSid": "MZ", event: body}
        for number, (event, body) in enumerate(bodies.items(), 1)
    ]
    return "\n".join(map(json.dumps, [{"event": "connected"}, *rest])).encode()


def _mutate_frames(data: bytes, max_size: int, seed: int) -> bytes:
    """Changed bytes are seldom still JSON, so mostly swap one of its values or names for another."""
    chance = random.Random(seed)
    if not (tokens := list(_JSON_TOKEN.finditer(data))) or chance.random() < 0.2:
        return atheris.Mutate(data, max_size)
    old = chance.choice(tokens)
    mangled = json.dumps(atheris.Mutate(old[0].strip(b'"'), 64).decode("latin-1")).encode()
    new = chance.choice([mangled, chance.choice(tokens)[0], chance.choice(_ODD_VALUES)])
    return (data[: old.start()] + new + data[old.end() :])[:max_size]


def _statement_seeds() -> list[bytes]:
    """Every written form that the manual shows: coverage cannot lead the way through a regular expression."""
    return re.findall(rb"`([^`\n]+)`", (CHECKOUT / "docs/statements.md").read_bytes())


TARGETS = {
    "frames": (frames, [_frame_seed()]),
    "audiosocket": (audiosocket_frames, [b"\x01\x00\x10" + bytes(16) + b"\x10\x00\x02ab\x03\x00\x017"]),
    "statements": (statements, _statement_seeds()),
    "bundles": (bundles, [(STORED / "evidence.zip").read_bytes()]),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    target, seeds = TARGETS[sys.argv[1]]
    folder = CHECKOUT / "build/fuzz" / sys.argv[1]
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed-{number}").write_bytes(seed)
    arguments = [sys.argv[0], str(folder), *CAPS, f"-artifact_prefix={folder}/", *sys.argv[2:]]
    atheris.Setup(arguments, target, **{"custom_mutator": _mutate_frames} if target is frames else {})
    atheris.Fuzz()
