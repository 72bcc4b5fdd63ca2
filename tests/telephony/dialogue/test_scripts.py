"""A script's steps, with the real dialogue and record. What the caller says is given as its verdict."""

from dataclasses import dataclass, field, replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from compliance.engine.verdict import Reason, Verdict
from languages.answers import Answer
from signatures.models import Organisation, Signature, Step
from signatures.services import steps
from speech import audio
from speech.transcript import Transcript
from telephony.dialogue.actions import AskKeys
from telephony.outcomes import CallOutcome
from telephony.prompts import Prompt, Spoken
from telephony.session import call_context
from telephony.session.turn_taking import Heard
from tests.records import SCRIPT, STATEMENT, code_of, make_signature, reloaded
from tests.telephony.direct_calls import DirectCall
from tests.telephony.recorded_line import RecordedLine, hear

NOTICE, DUTIES, EMAIL, _, ASK_SECRET, _ = (Spoken(next(iter(step.values()))) for step in SCRIPT)
SECRET = SCRIPT[4]["equals"]
UNCLEAR, SILENCE = Reason.TOO_FEW_WORDS, Reason.NO_SPEECH


@dataclass
class Caller(DirectCall):
    """Says yes, and whatever else is asked, unless a list for that kind of turn has something else."""

    replies: dict = field(default_factory=dict)
    secrets: list = field(default_factory=list)
    while_keying: list = field(
        default_factory=list
    )  # whether the line was masked, and the help key's outcome
    on_help_key = None

    async def ask_keys(self, action):
        if ASK_SECRET not in action.clips:
            return await super().ask_keys(action)
        self.played += action.clips
        self.while_keying.append({"masked": self.line.recorder.masked, "help": self.on_help_key})
        return self.secrets.pop(0) if self.secrets else SECRET

    async def listen(self, clips, matcher, answer_early):
        self.played += clips
        usual = Answer.YES if matcher.step == Step.ANSWER else Reason.ACCEPTED
        reply = (self.replies.get(matcher.step) or [usual]).pop(0)
        if isinstance(reply, Answer):
            reason = Reason.ACCEPTED if reply is Answer.YES or matcher.accepts_no else Reason.REFUSAL
            return Heard(Verdict(reason, Transcript(), answer=reply), audio.silence(0.1))
        return Heard(Verdict(reply, Transcript()), audio.silence(0.1)) if isinstance(reply, Reason) else reply


@pytest.fixture(autouse=True)
def voice(monkeypatch):
    """Nothing is rendered here, so it need only seem to be installed."""
    monkeypatch.setattr(call_context, "can_speak", lambda _: True)


@pytest.fixture
def signature(organisation):
    return make_signature(organisation, script=SCRIPT)


def call(signature, *answers, **options):
    options.setdefault("replies", {Step.ANSWER: list(answers)})
    return Caller(code_of(signature), **options)


def outcomes(signature):
    return [each.outcome for each in steps.taken(reloaded(signature))]


def test_a_caller_signs_by_going_through_every_step(signature):
    assert call(signature, Answer.YES, Answer.NO).outcome is CallOutcome.SIGNED
    assert reloaded(signature).manner == "scripted"
    assert reloaded(signature).answers == {"email_notices": "no"}


@pytest.mark.parametrize("script", [SCRIPT[:2], SCRIPT[5:]], ids=["questions", "repeat"])
def test_with_no_voice_the_call_ends_before_the_notice(organisation, monkeypatch, script):
    monkeypatch.setattr(call_context, "can_speak", lambda _: False)
    caller = call(make_signature(organisation, script=script))

    assert caller.outcome is CallOutcome.FAULT
    assert Prompt.NOTICE not in caller.played


def test_a_key_may_answer(signature):
    call(signature, "1", "2")

    assert outcomes(signature)[1:3] == ["Answered yes, by key.", "Answered no, by key."]


@pytest.mark.parametrize("no", [Answer.NO, "2"])
def test_a_no_offers_to_hear_the_notice_and_its_question_again(signature, no):
    played = call(signature, no).played
    offer = played.index(Prompt.OFFER_AGAIN)

    assert played[offer + 1 : offer + 3] == [NOTICE, DUTIES]
    assert reloaded(signature).state == "signed"


def test_a_no_offers_to_decline(signature):
    assert call(signature, Answer.NO, keys={Prompt.OFFER_AGAIN: "9"}).outcome is CallOutcome.DECLINED


def test_an_unclear_reply_is_asked_for_again_then_by_key_and_costs_no_try(signature):
    caller = call(signature, *[UNCLEAR] * 3)

    assert caller.played.count(Prompt.NEED_YES_OR_NO) == 2
    assert caller.outcome is CallOutcome.UNDECIDED
    assert reloaded(signature).cooling_off_until is None


def test_silence_is_never_a_yes(signature):
    assert call(signature, *[SILENCE] * 3).outcome is CallOutcome.NO_SPEECH


def test_a_secret_is_masked_and_its_zeros_do_not_call_for_help(signature):
    Organisation.objects.update(help_line="+12025550100")
    caller = call(signature)

    assert caller.while_keying == [{"masked": True, "help": None}]
    assert not caller.line.recorder.masked
    assert caller.on_help_key is CallOutcome.TRANSFERRED


@pytest.mark.parametrize(("script", "hides"), [(SCRIPT, True), (SCRIPT[:4], False)])
def test_keys_are_hidden_throughout_a_call_that_has_a_secret(organisation, script, hides):
    assert call(make_signature(organisation, script=script)).line.recorder.hides_keys is hides


def test_a_key_left_over_from_the_step_before_is_no_part_of_a_secret(signature):
    actions = []
    call(signature, meanwhile=actions.append)
    [asked] = (each for each in actions if isinstance(each, AskKeys) and ASK_SECRET in each.clips)
    caller = RecordedLine(audio.silence(0.3), "1", audio.silence(4), SECRET)

    assert hear(caller, replace(asked, clips=(Prompt.ASK_CODE,))) == SECRET


def test_three_wrong_secrets_end_the_call_and_too_few_digits_cost_no_try(signature):
    caller = call(signature, secrets=["", "0704", "11111111", "22222222", "33333333"])

    assert caller.outcome is CallOutcome.CALL_BACK
    assert reloaded(signature).wrong_secrets == 3


def test_a_refusal_at_the_digits_starts_the_whole_script_again(signature):
    caller = call(signature, replies={Step.DIGITS: [Reason.REFUSAL]})

    assert caller.played.count(NOTICE) == 2
    assert caller.outcome is CallOutcome.SIGNED


def test_a_caller_who_is_out_of_tries_still_takes_the_later_steps_for_the_auditor(organisation):
    signature = make_signature(organisation, script=[{"read": STATEMENT}, *SCRIPT])
    call(signature, replies={Step.STATEMENT: [UNCLEAR] * 9}, keys={Prompt.OFFER_AUDITOR: "7"})

    assert reloaded(signature).manner == "sent_to_auditor"
    assert "Not done." not in outcomes(signature)


def test_a_signer_who_cannot_speak_hears_everything_and_answers_by_key(signature):
    Organisation.objects.update(allow_keypad_assent=True)
    keys = {Prompt.ASK_CONSENT: "4", Prompt.ASK_SPEAKER: "4", Prompt.ASK_PLAIN_CONSENT: "1"}
    caller = call(signature, keys=keys | {Prompt.ANSWER_BY_KEY: "1", Prompt.ASK_ASSENT: "5"})

    assert Spoken(SCRIPT[5]["repeat"]) in caller.played
    assert reloaded(signature).answers == {"email_notices": "yes"}
    assert reloaded(signature).review == "flagged"


def test_a_signer_who_can_neither_speak_nor_read_hears_the_text_to_be_read(organisation):
    Organisation.objects.update(allow_keypad_assent=True)
    signature = make_signature(organisation, script=[SCRIPT[0], {"read": SCRIPT[5]["repeat"]}])
    Signature.objects.update(by_repetition=True)
    keys = {Prompt.ASK_CONSENT: "4", Prompt.ASK_SPEAKER: "4", Prompt.ASK_PLAIN_CONSENT: "1"}
    played = call(signature, keys=keys | {Prompt.ASK_ASSENT: "5"}).played

    assert played[-2:] == [Spoken(SCRIPT[5]["repeat"]), Prompt.ASK_ASSENT]


def test_a_long_text_is_repeated_in_phrases(organisation):
    signature = make_signature(organisation, script=[{"repeat": STATEMENT}])
    call(signature)
    phrases = [turn.asked for turn in signature.attempts.filter(step=Step.PHRASE)]

    assert len(phrases) > 1
    assert " ".join(phrases) == STATEMENT


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    answers=st.lists(st.sampled_from([*Answer, "1", "2", UNCLEAR, SILENCE]), max_size=5),
    others=st.lists(st.sampled_from([Reason.ACCEPTED, Reason.REFUSAL, Reason.TOO_QUIET]), max_size=4),
)
def test_the_record_accepts_whatever_the_dialogue_signs(organisation, answers, others):
    signature = make_signature(organisation, script=SCRIPT)
    replies = {Step.ANSWER: list(answers), Step.PHRASE: list(others), Step.DIGITS: others[::-1]}
    outcome = call(signature, replies=replies, keys={Prompt.OFFER_AUDITOR: "7"}).outcome

    assert (reloaded(signature).state == "signed") == outcome.startswith("signed")
    assert reloaded(signature).state != "signed" or outcomes(signature)[1].startswith("Answered yes")
