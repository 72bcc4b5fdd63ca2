"""The callers: what they read, how their calls end, and how long they wait for each verdict."""

import asyncio
import itertools
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from websockets.exceptions import WebSocketException

import languages
from compliance.engine.listening import Listener, Turn, judge, listen_for_digits, listen_for_statement
from compliance.engine.statement import StatementError
from compliance.statements import parse_statement
from sayso.demo import cast
from sayso.demo.partner import Json, Partner
from speech import audio
from speech.asr.acoustic_model import BLOCK_SAMPLES
from speech.codecs import mulaw
from speech.corpus import Corpus
from speech.word_model import WordModel
from telephony.carriers.twilio.softphone.phone import DialError, Exchange, Utterance, dial
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, ScriptedCaller, Speech, digits_from
from telephony.prompts import Prompt

TRIES = 3
LONGEST_CALL_SECONDS = 300
AUDIBLE = 328  # 40 dB below full scale
OUR_FAULTS = {Prompt.BUSY, Prompt.CALL_AGAIN}
DIGITS = {"en": digits_from(VOICES_FOLDER / cast.SIGNER_VOICE), "es": digits_from(VOICES_FOLDER / "em_alex")}


@dataclass(frozen=True)
class Script:
    text: str
    samples: audio.Samples
    language: str = "en"

    def listener(self, word_model: WordModel | None) -> Listener:
        statement = parse_statement(self.text, languages.locale_for(self.language, "en-US"))
        return listen_for_statement(statement, word_model=word_model)


def synthetic_scripts(count: int) -> list[Script]:
    readings = (cast.TENANCY, cast.INSURANCE, cast.BENEFIT, cast.PAYMENT)
    return _repeated([Script(reading.text, reading.samples()) for reading in readings], count)


def corpus_scripts(
    folder: Path, count: int, word_model: WordModel | None, language: str = "en"
) -> list[Script]:
    """Recordings from all over the corpus that pass the word check, so that only load can fail one."""
    corpus = Corpus(folder)
    rows = corpus.recordings
    names = [name for name, row in rows.items() if language in ("en", row.get("source"))]
    scripts = (
        Script(rows[name].get("text", ""), corpus.samples(name), language)
        for name in np.random.default_rng(0).permutation(names).tolist()
    )
    if not (
        passing := list(
            itertools.islice((script for script in scripts if _passes(script, word_model)), count)
        )
    ):
        raise SystemExit(f"No recording in {folder} passes the word check against its own text.")
    return _repeated(passing, count)


def _passes(script: Script, word_model: WordModel | None) -> bool:
    try:
        return judge(script.listener(word_model), script.samples).accepted
    except StatementError:
        return False


def _repeated(scripts: list[Script], count: int) -> list[Script]:
    return list(itertools.islice(itertools.cycle(scripts), count))


class Wait(NamedTuple):
    """For one turn, in seconds."""

    whole: float  # from the caller's last word to Sayso's first audible sound
    verdict: float  # from the frame of audio that lets Sayso answer to the first frame of its answer


@dataclass
class LoadCaller:
    script: Script
    signature: Json
    ending: str = "lost"  # cut off, turned away or failed by the server; or else "signed" or "not signed"
    began: float = 0
    ended: float = 0
    said: Sequence[Utterance] = ()

    @classmethod
    def for_script(cls, script: Script, partner: Partner, number: int) -> Self:
        # Callers come in pairs with one id, so that half the voice checks have a voiceprint to compare with.
        signer = {
            "external_id": str(number // 2),
            "name": f"Caller {number // 2}",
            "language": script.language,
        }
        return cls(script, partner.send("Load test", script.text, signer))

    async def call(self, exchange: Exchange, *, after: float) -> None:
        readings = [Speech("", self.script.samples)] * TRIES
        caller = ScriptedCaller(self.signature["access_code"], readings, DIGITS[self.script.language])
        await asyncio.sleep(after)
        self.began = time.monotonic()
        try:
            async with asyncio.timeout(LONGEST_CALL_SECONDS), dial(exchange) as phone:
                self.said = phone.utterances
                heard = set(await caller.follow(phone))
            if Prompt.GOODBYE in heard and not heard & OUR_FAULTS:
                self.ending = "signed" if Prompt.SIGNED in heard else "not signed"
        except (DialError, OSError, WebSocketException) as error:
            print(f"A call was lost: {error!r}", file=sys.stderr)
        self.ended = time.monotonic()

    def waits(self, partner: Partner, signature: Json, word_model: WordModel | None) -> Iterator[Wait]:
        """The last word and the frame are found by running the word check again over each stored turn."""
        for attempt, said in zip(signature["attempts"], self.said, strict=False):
            assert said.began
            if not said.answered:
                return
            stored = audio.decode(partner.http.get(f"/recordings/{attempt['recording']['id']}").content)
            lead = _first_sound(stored) - _first_sound(mulaw.decode(mulaw.encode(said.samples)))
            answered = said.answered - said.began + lead / audio.RATE  # in the time of the stored turn
            audible = answered + _first_sound(mulaw.decode(said.answer), AUDIBLE) / audio.RATE
            listener = self._listener(attempt, word_model)
            frame = _answering_frame(listener, stored)
            if words := listener.finish().transcript.words:
                yield Wait(audible - words[-1].end, answered - frame / audio.RATE)

    def _listener(self, attempt: Json, word_model: WordModel | None) -> Listener:
        if attempt["step"] == "digits":
            vocabulary = languages.of(self.script.language).vocabulary
            return listen_for_digits(attempt["asked"].replace(" ", ""), vocabulary, word_model=word_model)
        return self.script.listener(word_model)


def _first_sound(samples: audio.Samples, level: int = 0) -> int:
    return int(np.argmax(np.abs(samples) > level))


def _answering_frame(listener: Listener, turn: audio.Samples) -> int:
    """Where the frame starts with which the turn seems to be over, or is."""
    for end in range(BLOCK_SAMPLES, len(turn), BLOCK_SAMPLES):
        state = listener.feed(turn[end - BLOCK_SAMPLES : end])
        if state is Turn.OVER or (state is Turn.PAUSED and listener.provisional()):
            return end - audio.CHUNK
    return len(turn) - audio.CHUNK
