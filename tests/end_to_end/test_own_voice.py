"""Sayso speaks a statement itself, to a caller who has come before any worker."""

import asyncio

import pytest

from speech.codecs import mulaw
from telephony.carriers.twilio.softphone.phone import dial
from telephony.carriers.twilio.softphone.scripted import recognise
from telephony.prompts import Prompt
from tests.end_to_end.installation import Site, synthetic_caller

STATEMENT = "I have read the tenancy agreement, and I agree to pay $950 each month."
SPEED = 10  # the caller is held for real seconds, which must not use up the call's twenty minutes


@pytest.fixture
def without_workers(tmp_path, own_voice):
    with Site.set_up(tmp_path, SAYSO_VOICES=str(own_voice)).serving("--only", "web", "calls") as site:
        yield site


async def repeat_after_sayso(site, signature):
    """Press 8, and then say back each sound that is no fixed prompt. Gives None for each of those."""
    caller, heard = synthetic_caller(signature), []
    async with dial(site.exchange, speed=SPEED) as phone:
        while (sound := await phone.hear()) is not None:
            heard += (clips := recognise(sound)) or [None]
            if Prompt.ASK_STATEMENT in clips:
                await phone.press("8")
            elif not clips and Prompt.EXPLAIN_PHRASES in heard:
                phone.say(mulaw.decode(sound))
            else:
                await caller.answer(phone, clips)
    return heard


def test_a_caller_with_no_paper_hears_who_sent_what_and_repeats_the_statement(without_workers):
    signature = without_workers.send(STATEMENT, "a")

    heard = asyncio.run(repeat_after_sayso(without_workers, signature))

    assert heard[: heard.index(Prompt.NOTICE)][-2:] == [Prompt.ONE_MOMENT, None]
    assert Prompt.SIGNED in heard
    assert without_workers.partner.read(f"/signatures/{signature['id']}")["manner"] == "repeated"
