"""Which language a call is held in."""

import shutil

import pytest

from signatures.models import Organisation, Signer
from signatures.services import calls
from telephony import prompts
from telephony.dialogue.actions import AskKeys
from telephony.dialogue.call import greet
from telephony.outcomes import CallOutcome
from telephony.packs import folders, library, shipped
from telephony.prompts import Prompt
from telephony.session.call_context import first_pack
from tests.telephony.direct_calls import DirectCall
from tests.telephony.recorded_line import RecordedLine, converse

CODE = "123456789012"


def test_a_signer_whose_language_cannot_be_spoken_is_never_asked_for_consent(api):
    signature = api.signature()
    Signer.objects.update(language="fr")

    call = DirectCall(signature["access_code"])

    assert call.outcome is CallOutcome.NO_LANGUAGE
    assert Prompt.NOTICE not in call.played
    assert api.again(signature)["calls"][0]["outcome"] == "no_language"


def test_an_operators_spanish_comes_first_and_saysos_fills_its_gaps(organisation, tmp_path):
    shutil.copytree(prompts.ENGLISH / "vocabulary", tmp_path / "vocabulary")
    (tmp_path / "prompts").mkdir()
    shutil.copy(prompts.path_of(Prompt.SIGNED), tmp_path / "prompts/goodbye.wav")
    library.add(organisation, "es", folders.in_folder(tmp_path), english_prompts=False, by="test")

    pack = library.pack_for(organisation.pk, "es-MX")

    assert prompts.text_of(pack.spoken([Prompt.GOODBYE, Prompt.THANK_YOU])) == "[es] Goodbye. Gracias."


def test_the_main_number_greets_in_the_language_that_all_organisations_share(organisation):
    Organisation.objects.update(locale="es-MX")

    pack = first_pack(calls.ring(route="twilio", carrier_id="CA1").pk)

    assert pack.language == "es"
    assert shipped.following(pack).offer.caption == Prompt.OFFER_LANGUAGE.value


@pytest.mark.parametrize(("keys", "entry"), [("#", "#"), (CODE, CODE), ("12#", "12")])
def test_the_language_key_counts_only_before_any_digit(keys, entry):
    asking = AskKeys((Prompt.ASK_CODE,), len(CODE), other_key="#")

    assert converse(RecordedLine(keys), lambda: iter(asking)) == entry


def test_the_offer_comes_last_and_is_short():
    greeting, spanish = greet(), shipped.pack_of("es")
    next(greeting)

    assert greeting.send(spanish).clips[-1].caption == "Para español, marque numeral."
    assert len(spanish.offer.samples) < 2.5 * 8000
