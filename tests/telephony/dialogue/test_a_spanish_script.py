"""Every kind of step in Spanish, from REST to the second hearing, with a synthetic caller."""

from datetime import UTC, datetime

import pytest

import languages
from compliance.statements.parsing import read_text
from signatures.models import Call
from speech.synthesis.synthesiser import say
from telephony.outcomes import CallOutcome
from telephony.prompts import Spoken
from tests import published
from tests.records import run_jobs
from tests.telephony.direct_calls import DirectCall

KEY, PROMISE = "Marque su fecha de nacimiento, con ocho dígitos.", "Acepto pagar $200 cada mes."
SCRIPT = [
    {"say": "Debe avisarnos dentro de diez días si cambian sus ingresos."},
    {"ask": "¿Entiende sus derechos y sus deberes?", "answer": "yes"},
    {"ask": "¿Quiere recibir sus avisos por correo?", "answer": "yes_or_no", "id": "correo"},
    {"ask": "Diga su nombre completo.", "answer": "name", "id": "nombre"},
    {"ask": "Diga la fecha de hoy.", "answer": "today", "id": "hoy"},
    {"ask": "¿Con quién vive?", "answer": "free", "id": "hogar"},
    {"key": KEY, "equals": "07041956"},
    {"repeat": PROMISE},
]
SAID = [
    "Sí, acepto.",
    "No, gracias.",
    "Me llamo María García López.",
    "Hoy es cuatro de enero.",
    "Vivo con mi madre.",
]


@pytest.mark.slow
def test_an_honest_caller_is_heard_to_have_taken_every_step(api, settings, open_model, word_model):
    voices, voice = published.voices("es") or pytest.skip("needs the Spanish voice"), languages.of("es").voice
    settings.SAYSO_OPEN_MODEL, settings.SAYSO_WORD_MODEL = open_model, word_model
    settings.SAYSO_VOICES = voices
    signer = {"external_id": "a", "name": "María García López", "language": "es"}
    [signature] = api.create(statement=None, script=SCRIPT, signers=[signer]).json()["signatures"]
    says = [
        say(read_text(text, "es-US").aloud, voice, voices, settings.INSTALLED_MODEL_CACHE)
        for text in (*SAID, PROMISE)
    ]

    call = DirectCall(signature["access_code"], says, keys={Spoken(KEY): "07041956"}, word_model=word_model)
    Call.objects.update(created_at=datetime(2027, 1, 4, 18, tzinfo=UTC))
    run_jobs()
    signed = api.again(signature)

    assert call.outcome is CallOutcome.SIGNED
    assert signed["answers"] == {
        "correo": "no",
        "nombre": "María García López",
        "hoy": "2027-01-04",
        "hogar": "vivo con mi madre",
    }
    assert signed["review"]["reasons"] == []
