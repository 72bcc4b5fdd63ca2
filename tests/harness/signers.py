"""A partner and its signers, who try again when something fails, as real ones would."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

import httpx
import numpy as np
from websockets.exceptions import WebSocketException

from sayso.demo.cast import TENANCY
from sayso.demo.partner import Json, Partner, sample_pdf
from speech.audio import Samples
from telephony.carriers.twilio.softphone.phone import DialError, Exchange
from telephony.carriers.twilio.softphone.scripted import (
    VOICES_FOLDER,
    Cue,
    ScriptedCaller,
    Speech,
    digits_from,
)
from telephony.prompts import Prompt
from training.disguises import warped

SPEED = 50
PATIENCE_SECONDS = 300


@dataclass
class Errand:
    """What one signer experienced."""

    name: str
    signature: Json | None = None
    times_told_signed: int = 0
    told_already_signed: bool = False

    @property
    def believes_signed(self) -> bool:
        return bool(self.times_told_signed or self.told_already_signed)

    async def run(self, partner: Partner, exchange: Exchange) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.believes_signed and time.monotonic() < deadline:
            with suppress(httpx.HTTPError, DialError, WebSocketException, OSError):
                self.signature = self.signature or await asyncio.to_thread(self._send, partner)
                await self.sign(partner, exchange, self.signature)
            await asyncio.sleep(0 if self.believes_signed else 1)

    def terms(self) -> Json:
        return {"wording": TENANCY.text, "signer": {"external_id": self.name, "name": self.name}, "pdf": _PDF}

    def cues(self) -> list[Cue]:
        return []

    def reading(self) -> Samples:
        """Warped until it is a reading of their own, or all would be replays and none would be sealed."""
        return warped(TENANCY.samples(), np.random.default_rng(list(self.name.encode())), most=0.18)

    async def sign(self, partner: Partner, exchange: Exchange, signature: Json) -> None:
        readings = [Speech(TENANCY.text, self.reading())] * 3
        caller = ScriptedCaller(signature["access_code"], readings, _SAY_DIGITS, cues=self.cues())
        try:
            await caller.call(exchange, speed=SPEED)
        finally:
            self.times_told_signed += Prompt.SIGNED in caller.heard
            self.told_already_signed |= Prompt.ALREADY_SIGNED in caller.heard

    def _send(self, partner: Partner) -> Json:
        try:
            return partner.send(self.name, **self.terms(), once=self.name.replace(" ", "-"))
        except httpx.HTTPStatusError as error:
            if error.response.status_code == HTTPStatus.UNPROCESSABLE_ENTITY:
                raise RuntimeError(f"No retry will mend this: {error.response.text}") from error
            raise


_PDF = sample_pdf("Tenancy agreement")
_SAY_DIGITS = digits_from(VOICES_FOLDER / TENANCY.voice)
