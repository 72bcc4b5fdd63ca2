"""A whole Sayso, in processes of its own, for tests to use from the outside."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psycopg

from compliance.engine.listening import judge, listen_for_statement
from compliance.statements import parse_spoken
from languages.en.vocabulary import VOCABULARY
from sayso.demo.partner import Partner
from sayso.running.sandbox import model_settings, running, sandbox_environment
from speech import audio
from telephony.carriers.twilio.softphone.phone import Exchange
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, ScriptedCaller, Speech, digits_from
from tests import published
from tests.harness.processes import set_up

TWILIO_TOKEN = "test-auth-token"
SPEED = 50
SERVE_WITH_INJECTED_DIGITS = (sys.executable, str(Path(__file__).with_name("serve_with_injected_digits.py")))


def usual_settings():
    """Offline they lack the open model. A test in which a signature must stand asks for that fixture."""
    return {"SAYSO_TWILIO_AUTH_TOKEN": TWILIO_TOKEN, **model_settings(None, published.open_model())}


@dataclass
class Site:
    environment: dict
    partner: Partner
    exchange: Exchange
    password: str
    server: subprocess.Popen | None = None

    @classmethod
    def set_up(cls, folder, **settings):
        environment = sandbox_environment(folder, **usual_settings() | settings)
        password, key = set_up(environment)
        url = f"http://127.0.0.1:{environment['SAYSO_PORT']}"
        return cls(environment, Partner(url, key), Exchange(url, TWILIO_TOKEN), password)

    @contextmanager
    def serving(self, *parts):
        with running(self.environment, [*SERVE_WITH_INJECTED_DIGITS, *parts]) as self.server:
            yield self

    @property
    def folder(self):
        return Path(self.environment["SAYSO_DATA_DIR"])

    @contextmanager
    def database(self):
        """Gives a function that reads one value with SQL."""
        url = self.environment.get("DATABASE_URL")
        file = self.folder / "database/sayso.sqlite3"
        with closing(psycopg.connect(url, autocommit=True) if url else sqlite3.connect(file)) as connection:
            yield lambda sql: connection.execute(sql).fetchall()[0][0]

    @contextmanager
    def asking_for(self, digits):
        """Within the block, calls are asked for these digits, and not for random ones."""
        (self.folder / "digits").write_text(digits)
        try:
            yield
        finally:
            (self.folder / "digits").write_text("")

    def send(self, statement, signer):
        return self.partner.send(
            "Test document", statement, {"external_id": signer, "name": f"Signer {signer}"}
        )

    def call(self, caller):
        return asyncio.run(caller.call(self.exchange, speed=SPEED))

    def sign_as(self, corpus, recording, *, signer):
        """Send a document with the recording's text, and have its speaker read it and answer the digits."""
        signature = self.send(corpus.recordings[recording]["text"], signer)
        digits, spoken = digit_run(corpus, corpus.recordings[recording]["speaker"])
        reading = Speech("", corpus.samples(recording))
        with self.asking_for(digits):
            self.call(ScriptedCaller(signature["access_code"], [reading], lambda _: spoken))
        return signature


def sayso(environment, *arguments, check=True):
    result = subprocess.run(
        [sys.executable, "-m", "sayso", *arguments], env=environment, capture_output=True, text=True
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def setting(environment, name):
    """As a process with that environment would have it."""
    code = f"import json; from django.conf import settings; print(json.dumps(settings.{name}))"
    return json.loads(sayso(environment, "manage", "shell", "-c", code).stdout.splitlines()[-1])


def synthetic_caller(signature, *readings, voice="john", **options):
    speeches = [Speech(reading.text, reading.samples()) for reading in readings]
    return ScriptedCaller(signature["access_code"], speeches, digits_from(VOICES_FOLDER / voice), **options)


def digit_run(corpus, speaker):
    """Four digits that this speaker says in a row, and the audio of them."""
    for name, row in corpus.recordings.items():
        if row["speaker"] == speaker:
            samples = corpus.samples(name)
            words = judge(listen_for_statement(parse_spoken(row["text"])), samples).transcript.words
            for run in zip(words, words[1:], words[2:], words[3:], strict=False):
                if all(word.text in VOCABULARY.digits for word in run):
                    cut = samples[round(run[0].start * audio.RATE) : round(run[-1].end * audio.RATE)]
                    digits = "".join(str(VOCABULARY.digits.index(word.text)) for word in run)
                    return digits, np.concatenate([audio.silence(0.3), cut])
    raise LookupError(f"{speaker} never says four digits in a row")
