"""Arabic, added from recordings alone, and passphrases, through the carrier socket."""

import asyncio
import io
import shutil
import wave

import numpy as np
import pytest

from sayso.demo import cast
from speech import audio
from speech.codecs import mulaw
from telephony.carriers.twilio.softphone.phone import dial
from telephony.carriers.twilio.softphone.scripted import ScriptedCaller, Speech, recognise
from telephony.packs.pack import Pack
from telephony.prompts import Prompt, Recorded
from tests.arabic import IMPOSTOR, WORDS, arabic  # noqa: F401
from tests.end_to_end.installation import Site, sayso, synthetic_caller


@pytest.fixture(scope="module")
def site(tmp_path_factory, speaker_model):
    with Site.set_up(
        tmp_path_factory.mktemp("site"), SAYSO_SPEAKER_MODEL=str(speaker_model)
    ).serving() as site:
        yield site


def answer(site, purpose, details, readings=(), **caller):
    request = site.partner.http.post(f"/voice-requests/{purpose}", json=details).raise_for_status().json()
    heard = site.call(
        ScriptedCaller(request["access_code"], [Speech("", r) for r in readings], None, **caller)
    )
    return site.partner.read(f"/voice-requests/{request['id']}")["result"], heard


def test_arabic_is_added_from_its_prompts_and_a_caller_enrols_and_is_verified(site, arabic, tmp_path):  # noqa: F811
    folder, recordings = arabic.pack_folder(tmp_path), arabic.prompts()
    # The corpus has no Arabic sentences, so one more of its words stands in for a prompt.
    (folder / "prompts").mkdir()
    shutil.copyfile(arabic.prompted.folder / "prompts/ar36-ar-04.wav", folder / "prompts/goodbye.wav")
    refused = sayso(site.environment, "language", "add", "ar", str(folder), check=False)
    added = sayso(site.environment, "language", "add", "ar", str(folder), "--english-prompts")
    pack = Pack("ar", {word: [recordings[word][min(recordings[word])]] for word in WORDS})
    knows, who = pack.say(WORDS), {"external_id": "arabic", "kind": "prompted"}

    def call(purpose, repeat, **more):
        return answer(site, purpose, who | more, knows=knows, repeat=repeat)

    enrolled, heard = call("enrolments", arabic.enrolling(), signer_name="A Signer", language="ar")
    own = arabic.saying(take=2)
    checks = [
        call("checks", each)[0] for each in (own, lambda asked: own(asked[::-1]), arabic.saying(IMPOSTOR))
    ]

    assert "These prompts are missing" in refused.stderr
    assert "5 words in 4 voices" in added.stdout
    assert (enrolled, checks) == ("enrolled", ["match", "mismatch", "mismatch"])
    assert sum(isinstance(clip, Recorded) for clip in heard) == 15
    assert heard[-1] is Prompt.ENROLLED  # the goodbye that followed was the pack's, and not the English one


def test_a_caller_to_a_languages_own_number_is_asked_for_their_code_in_it(site, arabic, tmp_path):  # noqa: F811
    folder, number = arabic.pack_folder(tmp_path), "+12025550122"
    (folder / "prompts").mkdir()
    for name, word in (("greeting", "ar36"), ("ask_code", "ar27")):
        shutil.copyfile(arabic.prompted.folder / f"prompts/{word}-ar-04.wav", folder / f"prompts/{name}.wav")
    sayso(site.environment, "language", "add", "ar-eg", str(folder), "--english-prompts", "--number", number)

    async def first_heard(to):
        async with dial(site.exchange, to=to) as phone:
            return await phone.hear(to_the_end=False)

    theirs = np.concatenate([audio.load(folder / f"prompts/{name}.wav") for name in ("greeting", "ask_code")])
    assert asyncio.run(first_heard(number)) == mulaw.encode(theirs)
    assert recognise(asyncio.run(first_heard("+12025550100"))) == [
        Prompt.GREETING,
        Prompt.ASK_CODE,
        Prompt.OFFER_LANGUAGE,
    ]


def test_a_passphrase_lets_its_owner_sign_and_is_not_in_the_calls_recording(site, arabic):  # noqa: F811
    who = {"external_id": "secretive", "signer_name": "A Signer", "kind": "passphrase"}
    enrolled, _ = answer(site, "enrolments", who, [arabic.passphrase(take) for take in range(4)])
    signer = {"external_id": "secretive", "name": "A Signer", "require_passphrase": True}
    signature = site.partner.send("Tenancy", cast.TENANCY.text, signer)
    caller = synthetic_caller(signature, cast.TENANCY)
    caller.readings.insert(0, Speech("", arabic.passphrase(4)))

    heard = site.call(caller)

    signed = site.partner.wait_for(f"/signatures/{signature['id']}", lambda now: now["calls"][0]["recording"])
    with wave.open(
        io.BytesIO(site.partner.http.get(f"/recordings/{signed['calls'][0]['recording']['id']}").content)
    ) as wav:
        caller_side = np.frombuffer(wav.readframes(-1), np.int16)[::2].tobytes()
    assert enrolled == "enrolled"
    assert signed["state"] == "signed"
    assert Prompt.PASSPHRASE_ACCEPTED in heard
    assert [holds(caller_side, each) for each in (cast.TENANCY.samples(), arabic.passphrase(4))] == [
        True,
        False,
    ]


def holds(recording, speech):
    loudest = int(np.abs(speech).argmax())
    return speech[loudest - 20 : loudest + 20].tobytes() in recording
