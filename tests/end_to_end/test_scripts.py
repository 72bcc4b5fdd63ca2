"""A script from REST to its sealed evidence, over a real line, in Sayso's own voice."""

import io
import zipfile

import numpy as np
import pytest

from sayso.demo import cast
from speech import audio
from telephony.carriers.twilio.softphone.scripted import Cue, Speech
from telephony.prompts import Prompt
from tests import published
from tests.end_to_end.installation import Site, synthetic_caller
from tests.records import SCRIPT

SECRET = SCRIPT[4]["equals"]


def said(reading):
    return Cue("", Speech(reading.text, reading.samples()))


@pytest.fixture(scope="module")
def signed(tmp_path_factory, open_model):
    voices = published.voices("en") or pytest.skip("needs a voice, which cannot be fetched")
    with Site.set_up(tmp_path_factory.mktemp("scripts"), SAYSO_VOICES=str(voices)).serving() as site:
        signature = site.partner.send("Rent support", SCRIPT, {"external_id": "a", "name": "Demo Signer One"})
        caller = synthetic_caller(signature)
        caller.cues = [
            Cue(""),
            *map(said, (cast.YES, cast.NO, cast.NAME)),
            Cue("", SECRET),
            said(cast.PROMISE),
        ]
        with site.database() as read:
            site.partner.wait_for(
                f"/signatures/{signature['id']}",
                lambda _: not read("SELECT count(*) FROM telephony_pendingrendering"),
                seconds=300,
            )
        assert Prompt.SIGNED in site.call(caller)
        path = f"/documents/{signature['document_id']}"
        site.partner.wait_for(path, lambda document: document["state"] != "open", seconds=300)
        yield site, site.partner.checked(signature), site.partner.http.get(f"{path}/evidence.zip")


def test_an_honest_caller_stands_with_no_auditor(signed):
    _, signature, _ = signed

    assert signature["review"]["reasons"] == []
    assert signature["voice_check"]["outcome"] == "reference"
    assert signature["answers"] == {"email_notices": "no"}


def test_the_recording_holds_the_whole_notice_where_the_record_says(signed):
    site, signature, _ = signed
    with site.database() as read:
        start, end = (
            read(f'SELECT "{at}" FROM signatures_completedstep WHERE number = 1') for at in ("start", "end")
        )
    wav = site.partner.http.get(f"/recordings/{signature['calls'][0]['recording']['id']}").content
    sayso = np.frombuffer(wav[44:], np.int16)[1::2][round(start * audio.RATE) : round(end * audio.RATE)]

    assert 2 < end - start < 6
    assert np.abs(sayso[: audio.RATE // 2]).max() > 1000
    assert np.abs(sayso[-audio.RATE :]).max() > 1000


def test_the_secret_is_in_no_evidence_and_no_log(signed):
    site, _, bundle = signed
    with zipfile.ZipFile(io.BytesIO(bundle.content)) as files:
        texts = [files.read(name).decode() for name in files.namelist() if name.endswith(".json")]
    texts += [log.read_text() for log in site.folder.rglob("*.log")]
    with site.database() as read:
        timeline = read("SELECT timeline FROM signatures_call")

    assert not [text for text in texts if SECRET in text or "hmac:" in text]
    assert str(timeline).count('"x"') == 1 + len(SECRET)  # with the key of consent
