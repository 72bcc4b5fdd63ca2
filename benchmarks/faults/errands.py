"""Other ways to sign than by reading, so that every kind of job is under way when a part breaks."""

import asyncio
from http import HTTPStatus

import numpy as np

from sayso.demo import application, cast
from sayso.demo.partner import Json, Partner
from speech import audio
from telephony.carriers.twilio.softphone.phone import Exchange
from telephony.carriers.twilio.softphone.scripted import Cue, Speech
from tests.harness.signers import Errand

LONG_SECONDS = 5 * 60  # a longer upload is checked by a worker


class ScriptErrand(Errand):
    """Its texts are rendered, and its form is filled and marked."""

    def terms(self) -> Json:
        return {
            "wording": [
                {"say": f"This is the application of {self.name}."},
                {"ask": "Do you understand your rights and duties?", "answer": "yes"},
                {"read": cast.TENANCY.text},
            ],
            "signer": super().terms()["signer"] | application.PLACES,
            "pdf": application.FORM.read_bytes(),
            "fields": application.FIELDS,
        }

    def cues(self) -> list[Cue]:
        return [Cue(""), Cue("", Speech(cast.YES.text, cast.YES.samples()))]


class UploadErrand(Errand):
    async def sign(self, partner: Partner, exchange: Exchange, signature: Json) -> None:
        path = f"/signatures/{signature['id']}"
        if (await asyncio.to_thread(partner.read, path))["state"] == "signed":
            self.told_already_signed = True
            return
        file = audio.to_wav(np.concatenate([self.reading(), audio.silence(LONG_SECONDS)]))
        details = {"consent": "Agreed.", "voiceprint_consent": "true"}
        answer = await asyncio.to_thread(
            partner.http.post, f"{path}/recording", data=details, files={"file": file}
        )
        if answer.status_code == HTTPStatus.ACCEPTED:
            upload = f"/uploads/{answer.json()['id']}"
            ended = await asyncio.to_thread(partner.wait_for, upload, lambda now: now["state"] != "queued")
            self.times_told_signed += ended["signed"]


def errands_for(count: int, shares: int) -> list[list[Errand]]:
    """Each share has every kind, and begins with readings."""
    kinds = (Errand, Errand, Errand, Errand, ScriptErrand, UploadErrand)
    errands = [kinds[number // shares % len(kinds)](f"Signer {number}") for number in range(count)]
    return [errands[first::shares] for first in range(shares)]
