"""`language: "es"` and nothing else, from the invitation to the sealed certificate."""

from datetime import UTC, datetime

import pytest

import languages
from compliance.statements.parsing import read_text
from sayso.demo import cast
from sayso.running.sandbox import model_settings
from speech.synthesis.synthesiser import synthesise
from telephony.carriers.twilio.softphone.scripted import Cue, ScriptedCaller, Speech
from telephony.prompts import Prompt
from tests import published, settings
from tests.end_to_end.installation import Site, synthetic_caller
from tests.signatures.evidence.tools import text_of

SCRIPT = [
    {"ask": "¿Entiende sus derechos?", "answer": "yes"},
    {"ask": "¿Quiere avisos por correo?", "answer": "yes_or_no", "id": "by_mail"},
    {"ask": "Diga su nombre.", "answer": "name"},
    {"ask": "Diga la fecha de hoy.", "answer": "today"},
    {"repeat": "Acepto pagar $200 cada mes."},
]


@pytest.fixture(scope="module")
def site(tmp_path_factory, word_model, open_model):
    voices = published.voices("es") or pytest.skip("needs a voice, which cannot be fetched")
    models = model_settings(word_model, open_model) | {"SAYSO_VOICES": str(voices)}
    with Site.set_up(tmp_path_factory.mktemp("spanish"), **models).serving() as site:
        yield site


def send(site, wording, name):
    signature = site.partner.send("Contrato", wording, {"external_id": name, "name": name, "language": "es"})
    with site.database() as read:
        waiting = "SELECT count(*) FROM telephony_pendingrendering"
        site.partner.wait_for(f"/signatures/{signature['id']}", lambda _: not read(waiting), seconds=300)
    return signature


def sealed(site, signature):
    assert site.partner.checked(signature)["review"]["reasons"] == []
    path = f"/documents/{signature['document_id']}"
    site.partner.wait_for(path, lambda document: document["state"] == "completed", seconds=300)
    return site.partner.http.get(f"{path}/sealed.pdf").content


def speech(text):
    """Slower than Sayso says the same words, so that it is no echo."""
    voice, words = languages.of("es").voice, read_text(text, "es-US").aloud
    return Speech(
        text, synthesise(words, voice, published.voices("es"), settings.INSTALLED_MODEL_CACHE, 0.85)
    )


def test_a_signer_chooses_spanish_on_the_main_number_and_reads_their_statement(site):
    signature, said = send(site, cast.ELECTRICITY.text, "Firmante Uno"), []
    page = site.partner.http.get(signature["link"]).text
    caller = synthetic_caller(
        signature, cast.ELECTRICITY, voice="em_alex", language="es", show=lambda _, what: said.append(what)
    )

    site.call(caller)

    assert "ciento veintiún dólares con cincuenta centavos" in page
    assert said[1] == "(keys #)"
    assert said[2].startswith("Línea de firma por voz. Marque su código")
    assert "Su firma ha quedado registrada. Adiós." in said
    certificate = text_of(sealed(site, signature))
    assert "Firmado por Firmante Uno" in certificate
    assert "marcó 1 en respuesta a: “Esta llamada se graba" in certificate


def test_a_signer_answers_every_step_of_a_script(site):
    signature, digits = send(site, SCRIPT, "Carmen Moreno"), speech("cuatro, siete, dos, uno.")
    answers = ("Sí, entiendo.", "No, gracias.", "Carmen Moreno.", f"{datetime.now(UTC):%Y-%m-%d}.")
    cues = [Cue("", speech(text)) for text in (*answers, SCRIPT[-1]["repeat"])]

    with site.asking_for("4721"):
        heard = site.call(ScriptedCaller(signature["access_code"], [], lambda _: digits.samples, cues=cues))

    assert Prompt.SIGNED in heard
    assert "Respondió que no, en voz alta." in text_of(sealed(site, signature))
    assert site.partner.checked(signature)["answers"] == {"by_mail": "no"}
