"""What can go wrong in a call, through the real socket, in the demo's synthetic voice."""

import asyncio
import json

import numpy as np
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from sayso.demo.cast import MISREADING, TENANCY
from speech import audio
from telephony.carriers.twilio.credentials import stream_url
from telephony.carriers.twilio.softphone.phone import Phone, dial
from telephony.prompts import Prompt
from tests.end_to_end.installation import SPEED, synthetic_caller
from tests.telephony.recorded_line import real_word


@pytest.fixture
def signature(site, request):
    return site.send(TENANCY.text, request.node.name)


def state_of(site, signature):
    return site.partner.read(f"/signatures/{signature['id']}")["state"]


async def closing_reason(socket):
    with pytest.raises(ConnectionClosed) as closed:
        await asyncio.wait_for(_drain(socket), 30)
    return closed.value.rcvd.code, closed.value.rcvd.reason


async def _drain(socket):
    while True:
        await socket.recv()


def test_a_hang_up_at_any_step_leaves_the_signature_pending_and_costs_no_try(site, signature):
    async def hang_up_at(prompt):
        async with dial(site.exchange, speed=SPEED) as phone:
            assert prompt in await synthetic_caller(signature, TENANCY).follow(phone, until=prompt)

    for prompt in (
        Prompt.ASK_CODE,
        Prompt.NOTICE,
        Prompt.ASK_CONSENT,
        Prompt.ASK_STATEMENT,
        Prompt.ASK_DIGITS,
    ):
        asyncio.run(hang_up_at(prompt))
        assert state_of(site, signature) == "pending"

    assert Prompt.SIGNED in site.call(synthetic_caller(signature, MISREADING, MISREADING, TENANCY))
    assert Prompt.ALREADY_SIGNED in site.call(synthetic_caller(signature, TENANCY))


def test_redialling_does_not_reset_the_tries(site, signature):
    heard = [site.call(synthetic_caller(signature, MISREADING)) for _ in range(3)]

    assert [Prompt.CALL_BACK in each for each in heard] == [False, False, True]
    assert Prompt.ASK_STATEMENT not in site.call(synthetic_caller(signature, TENANCY))
    assert state_of(site, signature) == "pending"


def test_of_two_calls_at_once_exactly_one_signs(site, signature):
    async def both():
        callers = [synthetic_caller(signature, TENANCY) for _ in range(2)]
        return await asyncio.gather(*(caller.call(site.exchange, speed=SPEED) for caller in callers))

    endings = [heard[-2] for heard in asyncio.run(both())]
    assert sorted(ending.name for ending in endings) == ["ALREADY_SIGNED", "SIGNED"]


def test_a_document_voided_in_mid_call_is_not_signed(site, signature):
    def void_when_asked_for_digits(who, what):
        if what.startswith(Prompt.ASK_DIGITS.value):
            path = f"/documents/{signature['document_id']}/void"
            site.partner.http.post(path, json={"reason": "Sent in error"}).raise_for_status()

    assert Prompt.NOT_OPEN in site.call(synthetic_caller(signature, TENANCY, show=void_when_asked_for_digits))
    assert state_of(site, signature) == "voided"


def test_a_no_under_the_thanks_for_the_digits_signs_nothing_and_is_on_record(
    site, signature, statement_corpus
):
    async def call():
        caller = synthetic_caller(signature, TENANCY)
        async with dial(site.exchange, speed=SPEED) as phone:
            digits = caller.say_digits((await caller.follow(phone, until=Prompt.ASK_DIGITS))[-4:])
            phone.say(np.concatenate([digits, audio.silence(0.6), real_word(statement_corpus, "no")]))
            while phone._to_say:  # it would stop if it heard the thanks
                await asyncio.sleep(0.02)
            return await caller.follow(phone, until=Prompt.OFFER_DECLINE)

    assert asyncio.run(call())[-1] is Prompt.OFFER_DECLINE
    now = site.partner.read(f"/signatures/{signature['id']}")
    assert now["state"] == "pending"
    assert [attempt["reason"] for attempt in now["attempts"]] == ["accepted", "refusal"]


async def press_during_next_prompt(phone, keys):
    """The frames of that prompt. They start with a `clear` if the one before it was cut short."""
    frames = [json.loads(await phone.socket.recv())]
    while frames[-1]["event"] != "mark":
        frames.append(json.loads(await phone.socket.recv()))
    await phone.press(keys.replace(" ", ""))
    await phone.send("mark", mark=frames[-1]["mark"])
    return frames


def test_a_key_interrupts_a_question_but_not_the_notice(site, signature):
    async def call():
        async with dial(site.exchange, speed=SPEED) as phone:
            await press_during_next_prompt(phone, signature["access_code"])
            notice = await press_during_next_prompt(phone, "1")
            return notice, await synthetic_caller(signature).follow(phone, until=Prompt.ASK_CONSENT)

    notice, next_heard = asyncio.run(call())
    assert notice[0]["event"] == "clear"
    assert next_heard == [Prompt.ASK_CONSENT]


def test_a_stray_key_does_not_cut_off_a_request_to_speak(site, signature):
    async def call():
        async with dial(site.exchange, speed=SPEED) as phone:
            await synthetic_caller(signature).follow(phone, until=Prompt.ASK_CONSENT)
            await phone.press("1")
            await press_during_next_prompt(phone, "1")  # the consent key again
            phone.say(TENANCY.samples())
            digits = await press_during_next_prompt(phone, "#")  # meant to end the reading
            phone.say(audio.silence(11))
            return digits[0], json.loads(await phone.socket.recv())

    assert [frame["event"] for frame in asyncio.run(call())] == ["media", "media"]


def test_a_digit_too_many_does_not_spoil_the_next_entry_of_the_code(site, signature):
    code = signature["access_code"].replace(" ", "")

    async def call():
        async with dial(site.exchange, speed=SPEED) as phone:
            await phone.hear()
            await phone.press(f"{code[:-1]}{(int(code[-1]) + 1) % 10}{code[-1]}")
            return await synthetic_caller(signature).follow(phone, until=Prompt.NOTICE)

    assert asyncio.run(call()) == [Prompt.CODE_SLIP, Prompt.ASK_CODE, Prompt.NOTICE]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("{not json", "Malformed"),
        (b"\x00\x01", "must be text"),
        ('{"event": "media", "sequenceNumber": "1"}', "media is missing"),
    ],
)
def test_a_bad_frame_ends_its_own_call_and_disturbs_no_other(site, signature, frame, cause):
    async def calls():
        other = asyncio.create_task(synthetic_caller(signature, TENANCY).call(site.exchange, speed=SPEED))
        async with dial(site.exchange, speed=SPEED) as phone:
            await phone.hear()
            await phone.socket.send(frame)
            return await closing_reason(phone.socket), await other

    (code, reason), other_heard = asyncio.run(calls())
    assert code == 1008
    assert cause in reason
    assert Prompt.SIGNED in other_heard


def test_unknown_and_out_of_order_frames_do_not_end_a_call(site, signature):
    async def call():
        async with dial(site.exchange, speed=SPEED) as phone:
            await phone.socket.send('{"event": "weather"}')
            for number in ("9999999", "1"):
                await phone.send(
                    "media", sequenceNumber=number, media={"track": "inbound", "payload": "/w=="}
                )
            return await synthetic_caller(signature, TENANCY).follow(phone)

    assert Prompt.SIGNED in asyncio.run(call())


def test_the_socket_needs_a_signature_and_a_token_that_is_used_once(site):
    async def connections():
        with pytest.raises(InvalidStatus, match="403"):
            await connect(stream_url(site.exchange.url), proxy=None)
        token, reasons = await site.exchange.announce("CAonce", "anonymous"), []
        async with site.exchange.open_socket() as first:
            phone = Phone(first, SPEED)
            await phone.start("CAonce", token)
            assert await phone.hear()
        for offered in (token, "forged"):
            async with site.exchange.open_socket() as socket:
                await Phone(socket, SPEED).start("CAonce", offered)
                reasons.append((await closing_reason(socket))[1])
        return reasons

    used, forged = asyncio.run(connections())
    assert "used up" in used
    assert "missing or wrong" in forged
