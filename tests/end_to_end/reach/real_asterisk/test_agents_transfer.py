"""The recipe for SIP in docs/agents.md, through a real Asterisk."""

import asyncio

import pytest

from sayso.running.sandbox import free_port
from speech import audio
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from telephony.prompts import Prompt, digit_words
from tests import published
from tests.end_to_end.installation import Site
from tests.end_to_end.reach.asterisk_stand_in import KEY
from tests.end_to_end.reach.real_asterisk.sip_phone import answer_and_transfer, next_message, ring
from tests.end_to_end.reach.real_asterisk.switch import OFFICE
from tests.interviews import YES

DIGITS, AGENTS_LINE = "2475", "+12025550177"
SIGNER = {"external_id": "transferred", "name": "Sample Signer", "phone": "+12025550143"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A script needs a voice, which the other tests of this folder do without."""
    voices = published.voices("en") or pytest.skip("needs a voice, which cannot be fetched")
    settings = {
        "SAYSO_ASTERISK_KEY": KEY,
        "SAYSO_ASTERISK_PORT": str(free_port()),
        "SAYSO_VOICES": str(voices),
    }
    with Site.set_up(tmp_path_factory.mktemp("agents"), **settings).serving() as site:
        yield site


def test_an_agent_transfers_a_caller_who_signs_and_is_handed_back(site, port, trunk, desk_phone):
    signature = site.partner.send("Claim", [{"ask": "Is your claim true?", "answer": "yes"}], SIGNER)
    path = f"/signatures/{signature['id']}"
    handover = site.partner.http.post(
        f"{path}/handover", json={"agent_id": "desk-12", "hand_back_to": AGENTS_LINE}
    )

    with site.database() as read:  # or else the caller would be asked to wait for the question
        rendering = "SELECT count(*) FROM signatures_job WHERE name = 'render_speech'"
        site.partner.wait_for(path, lambda _: not read(rendering), seconds=300)

    async def call():
        agent = asyncio.create_task(answer_and_transfer(desk_phone, handover.json()["sip_extension"]))
        async with ring(port, caller="2025550143", dialled=OFFICE) as phone:
            await agent
            await phone.hear(Prompt.ASK_CONSENT, to_the_end=False)
            phone.press("1")
            await phone.hear(Prompt.EXPLAIN_ANSWERS)
            await phone.hear_out()
            phone.say(YES)
            await phone.hear(Prompt.ASK_DIGITS, *digit_words(DIGITS))
            phone.say(audio.silence(0.5))
            phone.say(digits_from(VOICES_FOLDER / "john")(digit_words(DIGITS)))
            await phone.hear(Prompt.SIGNED, Prompt.TRANSFERRING)
            return await next_message(trunk, "INVITE")

    with site.asking_for(DIGITS):
        rung = asyncio.run(call())
    [recorded] = site.partner.read(path)["calls"]

    assert rung.startswith(f"INVITE sip:{AGENTS_LINE}@")
    assert recorded["outcome"] == "signed"
    assert recorded["agent_id"] == "desk-12"
    assert recorded["from_signers_number"] is True
    assert recorded["attestation"] == "TN-Validation-Passed"
