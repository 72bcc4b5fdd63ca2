"""More calls by SIP through a real Asterisk. They take minutes, so they run only if this file is named."""

import asyncio

import pytest

from sayso.demo.cast import TENANCY
from speech import audio
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from telephony.prompts import Prompt, digit_words
from tests.end_to_end.reach.real_asterisk.sip_phone import next_message, ring

DIGITS = "2475"


async def reach_consent(phone, signature):
    await phone.hear(Prompt.GREETING, to_the_end=False)
    phone.press(signature["access_code"])
    await phone.hear(Prompt.ASK_CONSENT, to_the_end=False)


def ended_call(site, signature):
    path = f"/signatures/{signature['id']}"
    return site.partner.wait_for(path, lambda now: now["calls"][0]["outcome"])["calls"][0]


@pytest.mark.parametrize("suppresses_silence", [False, True])
def test_a_caller_signs_and_asterisk_then_hangs_up(site, port, signature, suppresses_silence):
    async def call():
        async with ring(port) as phone:
            phone.suppresses_silence = suppresses_silence
            await reach_consent(phone, signature)
            phone.press("1")
            await phone.hear(Prompt.ASK_STATEMENT)
            phone.say(TENANCY.samples())
            await phone.hear(Prompt.ASK_DIGITS, *digit_words(DIGITS))
            phone.say(audio.silence(0.5))
            phone.say(digits_from(VOICES_FOLDER / "john")(digit_words(DIGITS)))
            await phone.hear(Prompt.SIGNED, Prompt.GOODBYE)
            await next_message(phone.sip, "BYE")

    with site.asking_for(DIGITS):
        asyncio.run(call())

    ended = ended_call(site, signature)
    assert (ended["outcome"], ended["route"], ended["caller"]) == ("signed", "asterisk", "+12025550143")


def test_the_help_key_rings_the_help_line_through_the_trunk(port, trunk, signature):
    async def call():
        async with ring(port) as phone:
            await reach_consent(phone, signature)
            phone.press("0")
            return await next_message(trunk, "INVITE")

    assert asyncio.run(call()).startswith("INVITE sip:+12025550111@")


@pytest.mark.parametrize(("caller", "dialled"), [("anonymous", "02025550100"), ("+12025550143", "s")])
def test_a_call_is_taken_however_the_trunk_names_it_and_ends_with_a_hang_up(
    site, port, signature, caller, dialled
):
    async def call():
        async with ring(port, caller=caller, dialled=dialled) as phone:
            await reach_consent(phone, signature)

    asyncio.run(call())

    assert ended_call(site, signature)["outcome"] == "hung_up"
