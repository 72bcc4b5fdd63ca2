"""A whole call from the signing page in real Firefox."""

import json

from sayso.demo.cast import TENANCY
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from telephony.prompts import digit_words
from tests.end_to_end.reach.test_in_browser import CUED_SIGNER
from tests.firefox import firefox

DIGITS = "2475"


def test_a_signer_signs_by_voice(site, signature, tmp_path):
    answers = {
        "read your statement": TENANCY.samples().tolist(),
        "these digits": digits_from(VOICES_FOLDER / "john")(digit_words(DIGITS)).tolist(),
    }
    with site.asking_for(DIGITS), firefox(tmp_path) as tab:
        tab.open(signature["link"] + "/browser", f"({CUED_SIGNER})({json.dumps(answers)})")
        tab.run("document.getElementById('start').click()")
        signed = site.partner.wait_for(f"/signatures/{signature['id']}", lambda now: now["state"] == "signed")

    assert signed["calls"][0]["route"] == "browser"
