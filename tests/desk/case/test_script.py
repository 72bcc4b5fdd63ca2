import numpy as np

from signatures.models import Manner, Step
from signatures.services import calls, signing
from tests.desk.people import url
from tests.records import SCRIPT, attempt, make_signature, open_call, reloaded, take_steps


def test_an_auditor_sees_each_step_with_its_answer_and_its_audio(organisation, auditor):
    call = open_call(signature := make_signature(organisation, script=SCRIPT))
    take_steps(call)
    attempt(call, Step.DIGITS)
    signing.sign(call.pk, Manner.SCRIPTED)
    calls.keep_recording(call.pk, np.zeros((800, 2), np.int16), [])
    page = auditor.get(url("signatures_show", signature)).text

    assert "Played to its end." in page
    assert "Answered yes, aloud." in page
    assert f"{url('signatures_sound', signature, reloaded(call).recording)}#t=1.00,2.00" in page


def test_a_script_is_shown_before_it_is_signed(organisation, auditor):
    page = auditor.get(url("signatures_show", make_signature(organisation, script=SCRIPT))).text

    assert SCRIPT[1]["ask"] in page
    assert "Not done." not in page
