"""Statements read as written, and read with their meaning changed, from the line to the seal."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest

from sayso.demo.partner import Partner
from sayso.running.sandbox import model_settings
from speech import audio
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, ScriptedCaller, Speech, digits_from
from tests.end_to_end.installation import Site

SPANISH = (
    Path(__file__).parents[1] / "languages" / "spoken"
)  # synthesised with Kokoro, through simulated lines
VOICES = {"en": "john", "es": "em_alex"}


@pytest.fixture(scope="module")
def site(tmp_path_factory, word_model, open_model):
    """Its partner has a test key, so no voice is checked and only its words can stop a signature."""
    with Site.set_up(
        tmp_path_factory.mktemp("words"), **model_settings(word_model, open_model)
    ).serving() as site:
        key = site.partner.http.post("/keys", json={"name": "Words", "is_test": True}).json()["secret"]
        yield replace(site, partner=Partner(site.exchange.url, key))


def by_call(site, signature, path):
    reading = Speech("", audio.load(path))  # and again, if a term or the statement is asked for
    digits = digits_from(VOICES_FOLDER / VOICES[signature["signer"]["language"]])
    site.call(ScriptedCaller(signature["access_code"], [reading] * 2, digits))


def by_upload(site, signature, path):
    form = {"consent": "They agreed.", "voiceprint_consent": "true"}
    address = f"/signatures/{signature['id']}/recording"
    site.partner.http.post(address, data=form, files={"file": path.read_bytes()}).raise_for_status()


@pytest.fixture(
    params=[("en", by_call), ("en", by_upload), ("es", by_call)], ids=["call", "upload", "Spanish"]
)
def outcomes(request, site):
    """Each pair's signature, once the reading of that kind has been given and checked."""
    language, give = request.param
    folder = SPANISH if language == "es" else request.getfixturevalue("shared") / "cases" / "contrary"

    def of(kind):
        sent = {}
        for pair in csv.DictReader((folder / "pairs.csv").read_text("utf-8").splitlines()):
            signer = {"external_id": f"{language}-{pair['name']}", "name": "Signer", "language": language}
            sent[pair["name"]] = site.partner.send("Test document", pair["statement"], signer)
            give(site, sent[pair["name"]], folder / f"{pair['name']}-{kind}.wav")
        assert len(sent) == {"en": 12, "es": 10}[language]
        return {name: site.partner.checked(signature) for name, signature in sent.items()}

    return of


def test_no_contrary_reading_is_sealed(outcomes):
    found = outcomes("contrary")

    assert [name for name, signature in found.items() if signature["stands"]] == []
    assert {each["second_hearing"] for each in found.values() if each["state"] == "signed"} == {"differs"}


def test_honest_readings_are_sealed(site, outcomes):
    found = outcomes("honest")
    held_back = {name: each["review"]["reasons"] for name, each in found.items() if not each["stands"]}

    assert len(held_back) <= 1, held_back
    for name in found.keys() - held_back.keys():
        site.partner.wait_for(
            f"/documents/{found[name]['document_id']}", lambda now: now["state"] == "completed"
        )
