from dataclasses import dataclass, field
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compliance.engine.requests import RequestToHear
from compliance.engine.rereading import Rereading
from compliance.engine.verdict import Reason, TermResult, Verdict
from compliance.statements import parse_spoken
from signatures.models import Manner, Speaker, Step
from signatures.scripts import of_statement
from signatures.signing_status import SigningStatus
from speech import audio
from speech.transcript import Transcript
from telephony.dialogue import actions
from telephony.dialogue.call import whole_call
from telephony.dialogue.context import CodeHolder, PlayedPhrase, PlayedStep, SigningContext
from telephony.outcomes import CallOutcome
from telephony.packs.pack import Pack
from telephony.prompts import Prompt, Spoken

CODE, UNKNOWN_CODE, SLIP = "000000000000", "000000005724", "000000000001"
STATEMENT = parse_spoken("[i agree] to pay [fifty dollars] each month")
PHRASES = tuple(PlayedPhrase(text, Spoken(text), parse_spoken(text)) for text in ("i agree", "to pay"))
OK = Reason.ACCEPTED


@dataclass
class Run:
    """Runs the dialogue against a caller's answers. Once those are used up, the caller is silent."""

    answers: list
    standing: SigningStatus = SigningStatus.OPEN
    guessing: bool = False
    keypad: bool = False
    half_heard: Step | None = None  # the step in which the caller may have objected
    sayable: tuple = ("fifty", "dollars")
    rereads: bool = False  # asked for a term, the caller reads the whole statement
    has_voice: bool = False
    done: list = field(default_factory=list)

    def __post_init__(self):
        script, answer = whole_call(), None
        try:
            while len(self.done) < 200:
                self.done.append(script.send(answer))
                answer = self.answer(self.done[-1])
        except StopIteration as finished:
            self.outcome = finished.value

    def answer(self, action):
        match action:
            case actions.AskKeys():
                return self.next_answer(lambda answer: type(answer) is str, "")
            case actions.Listen(_, matcher) if self.answers and self.answers[0] == matcher.keys:
                return self.answers.pop(0)
            case actions.Listen(_, matcher) if self.answers[:1] == [RequestToHear]:
                request = self.answers.pop(0)(Reason.TOO_FEW_WORDS, Transcript())
                return matcher.judge(request, audio.silence(0), uuid4())
            case actions.Listen(_, matcher):
                reason = self.next_answer(lambda answer: type(answer) is not str, Reason.NO_SPEECH)
                terms = (
                    TermResult("i agree", True),
                    TermResult("fifty dollars", reason is not Reason.TERM_MISSED),
                )
                kind = Rereading if self.rereads and matcher.step == Step.TERM else Verdict
                verdict = kind(reason, Transcript(), 0, 0, terms, matcher.step == self.half_heard)
                return reason and matcher.judge(verdict, audio.silence(0), uuid4())
            case actions.LookUp(code):
                context = SigningContext(
                    CodeHolder("digest", uuid4(), is_test=False),
                    Pack("en", {}, sayable=frozenset({"zero", *self.sayable})),
                    status=self.standing,
                    script=(PlayedStep(*of_statement(""), STATEMENT, PHRASES if self.has_voice else ()),),
                    has_voice=self.has_voice,
                    allows_keypad=self.keypad,
                )
                return context if code == CODE else None
            case actions.NextLanguage():
                return None
            case actions.IsGuessing():
                return self.guessing
            case actions.DrawDigits():
                return f"{len(self.done):04}"
            case actions.KeepAttempt():
                failed = [kept.step == Step.DIGITS for kept in self.kept if not kept.verdict.accepted]
                return (
                    SigningStatus.COOLING_OFF
                    if 3 in (failed.count(True), failed.count(False))
                    else self.standing
                )
        return self.standing

    def next_answer(self, fits, silence):
        return self.answers.pop(0) if self.answers and fits(self.answers[0]) else silence

    def all(self, kind):
        return [action for action in self.done if isinstance(action, kind)]

    @property
    def kept(self):
        return [action.reply for action in self.all(actions.KeepAttempt)]

    @property
    def played(self):
        return [clip for action in self.done for clip in getattr(action, "clips", ())]


def test_code_consent_statement_and_digits_sign():
    run = Run([CODE, "1", OK, OK])

    assert run.outcome is CallOutcome.SIGNED
    assert [kept.step for kept in run.kept] == [Step.STATEMENT, Step.DIGITS]
    assert actions.Say((Prompt.NOTICE,)) in run.done  # a Say cannot be interrupted


@pytest.mark.parametrize("step", [Step.STATEMENT, Step.TERM, Step.DIGITS])
def test_a_caller_who_may_have_objected_is_promised_no_review_since_the_second_hearing_may_clear_it(step):
    assert Run([CODE, "1", Reason.TERM_MISSED, OK, OK], half_heard=step).outcome is CallOutcome.SIGNED


@pytest.mark.parametrize("asking", ["8", RequestToHear])
def test_a_signer_may_ask_to_hear_the_statement_and_it_costs_no_try(asking):
    run = Run([CODE, "1", Reason.TOO_FEW_WORDS, Reason.TOO_FEW_WORDS, asking, OK, OK, OK], has_voice=True)

    assert run.played.count(Prompt.OFFER_READING) == 2
    assert [kept.step for kept in run.kept[2:]] == [Step.PHRASE, Step.PHRASE, Step.REPETITION, Step.DIGITS]
    assert run.all(actions.Sign) == [actions.Sign(Manner.REPEATED)]


def test_a_silent_caller_is_told_how_to_hear_the_statement():
    first, second = Run([CODE, "1", Reason.NO_SPEECH, OK, OK], has_voice=True).all(actions.Listen)[:2]

    assert first.clips == (Prompt.ASK_STATEMENT,)
    assert second.clips[-2:] == (Prompt.ASK_STATEMENT, Prompt.OFFER_READING)


def test_with_no_voice_nobody_is_offered_the_statement():
    assert Prompt.OFFER_READING not in Run([CODE, "1", Reason.TOO_FEW_WORDS, OK, OK]).played


def test_a_missed_term_that_has_no_recording_is_spoken():
    run = Run([CODE, "1", Reason.TERM_MISSED, OK, OK], sayable=(), has_voice=True)

    assert [clip.words for clip in run.played if isinstance(clip, Spoken)] == [("fifty", "dollars")]
    assert [kept.step for kept in run.kept] == [Step.STATEMENT, Step.TERM, Step.DIGITS]


def test_silence_never_counts_as_consent():
    run = Run([CODE])

    assert run.outcome is CallOutcome.NO_CONSENT
    assert not run.all(actions.Listen)


def test_a_signer_may_refuse_the_voiceprint_and_still_sign():
    run = Run([CODE, "2", OK, OK])

    [consent] = run.all(actions.NoteConsent)
    assert (run.outcome, consent.to_sign, consent.to_voiceprint) == (CallOutcome.SIGNED, True, False)


def test_a_slip_is_told_from_an_unknown_code_and_is_never_looked_up():
    run = Run([SLIP, UNKNOWN_CODE, CODE, "1", OK, OK])

    assert [clip for clip in run.played if clip in (Prompt.CODE_SLIP, Prompt.CODE_UNKNOWN)] == [
        Prompt.CODE_SLIP,
        Prompt.CODE_UNKNOWN,
    ]
    assert [each.code for each in run.all(actions.LookUp)] == [None, UNKNOWN_CODE, CODE]


def test_a_guesser_gets_one_guess_in_each_call():
    assert Run([UNKNOWN_CODE, CODE], guessing=True).outcome is CallOutcome.NO_CODE
    assert Run([SLIP, CODE, "1", OK, OK], guessing=True).outcome is CallOutcome.SIGNED


@pytest.mark.parametrize(
    ("standing", "outcome"),
    [
        (SigningStatus.ALREADY_SIGNED, CallOutcome.ALREADY_SIGNED),
        (SigningStatus.CLOSED, CallOutcome.NOT_OPEN),
        (SigningStatus.COOLING_OFF, CallOutcome.CALL_BACK),
    ],
)
def test_a_code_that_cannot_sign_says_why(standing, outcome):
    assert Run([CODE, "1", OK, OK], standing=standing).outcome is outcome


def test_each_reprompt_says_what_went_wrong_and_the_third_failure_ends_the_call():
    run = Run([CODE, "1", Reason.TOO_QUIET, Reason.STOPPED_EARLY, Reason.TOO_NOISY, OK])

    assert run.outcome is CallOutcome.CALL_BACK
    assert [turn.clips[0] for turn in run.all(actions.Listen)[1:]] == [Prompt.TOO_QUIET, Prompt.STOPPED_EARLY]


def test_only_the_missed_term_is_asked_again():
    run = Run([CODE, "1", Reason.TERM_MISSED, OK, OK])

    assert run.outcome is CallOutcome.SIGNED
    assert run.all(actions.Listen)[1].clips == (Prompt.ASK_TERM, "fifty", "dollars")


def test_a_term_that_sayso_cannot_say_is_asked_for_with_the_whole_statement():
    run = Run([CODE, "1", Reason.TERM_MISSED, OK, OK], sayable=())

    assert [kept.step for kept in run.kept] == [Step.STATEMENT, Step.STATEMENT, Step.DIGITS]


def test_each_try_has_digits_of_its_own():
    run = Run([CODE, "1", OK, Reason.WRONG_DIGITS, Reason.WRONG_DIGITS, Reason.WRONG_DIGITS])

    assert run.outcome is CallOutcome.CALL_BACK
    assert len({kept.asked for kept in run.kept[1:]}) == 3


@pytest.mark.parametrize("reason", [Reason.REFUSAL, Reason.NEGATION])
def test_a_refusal_is_offered_the_choice_to_decline(reason):
    assert Run([CODE, "1", reason, "9"]).outcome is CallOutcome.DECLINED
    assert Run([CODE, "1", reason]).outcome is CallOutcome.UNDECIDED
    assert Run([CODE, "1", Reason.TOO_QUIET, Reason.TOO_QUIET, reason, "9"]).outcome is CallOutcome.DECLINED


def test_after_a_late_refusal_the_statement_is_read_again():
    run = Run([CODE, "1", OK, Reason.REFUSAL, "1", OK, OK])

    assert [kept.step for kept in run.kept] == [Step.STATEMENT, Step.DIGITS] * 2


def test_a_recogniser_fault_costs_a_reprompt_and_no_try():
    run = Run([CODE, "1", None, OK, OK])

    assert (run.outcome, len(run.kept)) == (CallOutcome.SIGNED, 2)
    assert Prompt.OUR_FAULT in run.played
    assert Run([CODE, "1", None, None, None]).outcome is CallOutcome.FAULT


def test_someone_who_keeps_failing_can_send_their_recording_to_an_auditor():
    run = Run([CODE, "1", *[Reason.TOO_FEW_WORDS] * 3, "7", Reason.WRONG_DIGITS])

    assert (run.outcome, run.all(actions.Sign)) == (
        CallOutcome.SIGNED_FOR_REVIEW,
        [actions.Sign(Manner.SENT_TO_AUDITOR)],
    )
    assert run.kept[-1].step == Step.DIGITS


def test_neither_silence_nor_a_refusal_can_be_sent_to_an_auditor():
    assert Prompt.OFFER_AUDITOR not in Run([CODE, "1"]).played
    assert Prompt.OFFER_AUDITOR not in Run([CODE, "1", Reason.TOO_FEW_WORDS, Reason.REFUSAL, "1"]).played
    assert Run([CODE, "1", *[Reason.TOO_FEW_WORDS] * 3, "7", Reason.REFUSAL]).outcome is CallOutcome.CALL_BACK


def test_keypad_assent_is_offered_only_where_it_is_allowed():
    answers = [CODE, "4", "4", "1", "5"]

    assert Run(answers.copy(), keypad=True).all(actions.Sign) == [actions.Sign(Manner.KEYPAD)]
    assert not Run(answers.copy()).all(actions.Sign)


def test_a_signer_who_cannot_speak_is_told_what_to_do_where_the_keypad_is_not_allowed():
    run = Run([CODE, "4", "4"])

    assert Prompt.OFFER_NO_VOICE in run.played
    assert run.outcome is CallOutcome.CANNOT_SPEAK


@pytest.mark.parametrize("before", [[], [Reason.TERM_MISSED], [OK]], ids=["statement", "term", "digits"])
def test_silence_names_the_microphone_and_costs_no_try(before):
    run = Run([CODE, "1", *before])

    assert run.outcome is CallOutcome.NO_SPEECH
    assert Prompt.CHECK_MICROPHONE in run.played
    assert len(run.kept) == len(before)


def test_a_microphone_that_is_unmuted_in_time_signs():
    assert Run([CODE, "1", Reason.NO_SPEECH, Reason.NO_SPEECH, OK, OK]).outcome is CallOutcome.SIGNED


def test_a_rereading_in_place_of_a_term_is_kept_as_a_reading():
    run = Run([CODE, "1", Reason.TERM_MISSED, OK, OK], rereads=True)

    assert run.outcome is CallOutcome.SIGNED
    assert [kept.step for kept in run.kept] == [Step.STATEMENT, Step.STATEMENT, Step.DIGITS]


def test_an_interpreter_is_recorded_as_such_and_gets_no_voiceprint():
    run = Run([CODE, "4", "1", "1", OK, OK])

    [consent] = run.all(actions.NoteConsent)
    assert (run.outcome, consent.speaker) == (CallOutcome.SIGNED_FOR_REVIEW, Speaker.INTERPRETER)
    assert not consent.to_voiceprint


@given(
    st.sampled_from("123"), st.lists(st.sampled_from([*Reason, *[OK] * 8, None, "1", "9", "5"]), max_size=12)
)
def test_whatever_a_caller_does_the_call_ends_and_signs_only_after_every_step(consent, answers):
    run = Run([CODE, consent, *answers])

    assert (run.outcome is CallOutcome.SIGNED) == bool(run.all(actions.Sign))
    if run.outcome is CallOutcome.SIGNED:
        last_reading = max(i for i, kept in enumerate(run.kept) if kept.step == Step.STATEMENT)
        reasons = [kept.verdict.reason for kept in run.kept[last_reading:]]
        assert consent != "3"
        assert reasons[0] in (OK, Reason.TERM_MISSED)
        assert (run.kept[-1].step, reasons[-1]) == (Step.DIGITS, OK)
        assert not {Reason.REFUSAL, Reason.NEGATION} & set(reasons)
