"""Enrolments, checks and identifications with no document, from REST to the caller's last word."""

from datetime import timedelta

import pytest
from django.utils import timezone

from desk.case.check_sounds import tracks_of
from signatures.models import Call, Organisation, Recording, Signer
from signatures.privacy import holds, voice_consent
from signatures.trail import audit
from telephony.carriers.help_line import transfer_number
from telephony.dialogue import actions
from telephony.outcomes import CallOutcome
from telephony.packs import folders, library
from telephony.prompts import Prompt
from tests.arabic import IMPOSTOR, USER, WORDS
from tests.partners.client import Api
from tests.records import run_jobs
from tests.telephony.direct_calls import DirectCall
from verification.voice_requests import requests
from verification.voice_requests.models import CheckEvidence, Enrolment, VoiceRequest
from verification.voice_requests.prints import start_rebuilding

pytestmark = pytest.mark.usefixtures("with_speaker_model")

HELP_LINE = "+12025550111"


def ask_to_enrol(api, kind="passphrase", who=USER, **more):
    return api.send("voice-requests/enrolments", external_id=who, signer_name="A Signer", kind=kind, **more)


def ask_to_check(api, kind="passphrase", **more):
    return api.send("voice-requests/checks", external_id=USER, kind=kind, **more)


def answered(api, response, **caller):
    """The call, and the request afterwards."""
    assert response.status_code == 201, response.content
    call = DirectCall(response.json()["access_code"], **caller)
    return call, api.read(f"voice-requests/{response.json()['id']}")


def result_of(api, response, **caller):
    return answered(api, response, **caller)[1]["result"]


@pytest.fixture
def enrol(api, arabic):
    def enrol(who=USER, number=0, by=api, **more):
        takes = [arabic.passphrase(take, speaker=who, number=number) for take in range(4)]
        assert result_of(by, ask_to_enrol(by, who=who, **more), says=takes) == "enrolled"
        return Enrolment.objects.last()

    return enrol


@pytest.fixture
def arabic_pack(organisation, arabic, tmp_path):
    entries = folders.in_folder(arabic.pack_folder(tmp_path))
    return library.add(organisation, "ar", entries, english_prompts=True, by="test")


def test_five_sequences_enrol_and_only_the_same_voice_with_the_right_words_matches(api, arabic, arabic_pack):
    call, request = answered(api, ask_to_enrol(api, "prompted", language="ar"), words=arabic.enrolling())
    own = arabic.saying(take=2)

    assert (call.outcome, request["result"], request["access_code"]) == (
        CallOutcome.ENROLLED,
        "enrolled",
        None,
    )
    words = [
        clip for clip in call.played[call.played.index(Prompt.ASK_WORDS) :] if not isinstance(clip, Prompt)
    ]
    assert sorted(clip.caption for clip in words) == sorted(WORDS * 3)
    assert result_of(api, ask_to_check(api, "prompted"), words=lambda asked: own(asked[::-1])) == "mismatch"
    assert result_of(api, ask_to_check(api, "prompted"), words=arabic.saying(IMPOSTOR)) == "mismatch"
    library.remove(arabic_pack, by="test")
    assert ask_to_check(api, "prompted").status_code == 422  # nobody could ask for their consent
    api.send(f"signers/{USER}/correct", language="en")  # the enrolment has its own copy of the words
    assert result_of(api, ask_to_check(api, "prompted"), words=own) == "match"


def test_only_an_unsure_check_goes_to_an_auditor_and_never_with_a_passphrase(api, arabic, arabic_pack, enrol):
    answered(api, ask_to_enrol(api, "prompted", language="ar"), words=arabic.enrolling())
    enrol()
    sure = answered(api, ask_to_check(api, "prompted"), words=arabic.saying(take=2))[1]
    Organisation.objects.update(max_false_accepts=1e-200)  # which no voice can meet

    words = answered(api, ask_to_check(api, "prompted"), words=arabic.saying(take=2))[1]
    phrase = answered(api, ask_to_check(api), says=[arabic.passphrase(4)] * 3)[1]

    assert [(each["result"], each["review"]) for each in (sure, words, phrase)] == [
        ("match", "none_needed"),
        ("inconclusive", "flagged"),
        ("inconclusive", "flagged"),
    ]
    heard = [tracks_of(CheckEvidence.objects.get(request=each["id"])) for each in (words, phrase)]
    assert heard == [["call", "enrolment", "asked"], []]


def test_an_unrecognised_speaker_model_is_left_out(api, arabic, enrol, settings, other_speaker_model):
    enrol()
    settings.SAYSO_SPEAKER_MODEL = other_speaker_model
    impostor = [arabic.passphrase(take, speaker=IMPOSTOR) for take in range(3)]

    assert result_of(api, ask_to_check(api), says=[arabic.passphrase(0)] * 3) == "match"
    assert result_of(api, ask_to_check(api), says=impostor) != "match"
    assert Enrolment.objects.get().engine_version.startswith("passphrase-spectral")


def test_other_words_do_not_enrol(api, arabic, arabic_pack):
    asking = ask_to_enrol(api, "prompted", language="ar")
    call, request = answered(api, asking, words=lambda asked: arabic.saying()([*asked[1:], asked[0]]))

    assert (call.outcome, request["result"]) == (CallOutcome.NOT_ENROLLED, "pending")
    assert not Enrolment.objects.exists()


def test_a_take_that_is_too_short_or_disagrees_is_asked_for_again(api, arabic):
    good = [arabic.passphrase(take) for take in range(4)]
    short, other = arabic.saying()(WORDS[:1]), arabic.passphrase(0, number=1)

    call, request = answered(api, ask_to_enrol(api), says=[short, other, *good])

    assert request["result"] == "enrolled"
    assert (call.played.count(Prompt.PASSPHRASE_TOO_SHORT), call.says) == (1, [])
    assert Prompt.PASSPHRASE_DIFFERED in call.played
    assert result_of(api, ask_to_check(api), says=[arabic.passphrase(4, number=1)] * 3) == "mismatch"


def test_any_of_several_passphrases_will_do_unless_one_is_named(api, arabic, enrol):
    enrol(), enrol(number=1, name="spare")
    spare = arabic.passphrase(4, number=1)

    assert result_of(api, ask_to_check(api), says=[spare]) == "match"
    assert result_of(api, ask_to_check(api, name="main"), says=[spare] * 3) == "mismatch"


def test_a_guesser_is_not_told_whether_the_phrase_or_the_voice_failed(api, arabic, enrol):
    enrol()

    knows, _ = answered(api, ask_to_check(api), says=[arabic.passphrase(0, of=USER)] * 3)
    guesses, _ = answered(api, ask_to_check(api), says=[arabic.passphrase(0, speaker=IMPOSTOR)] * 3)

    assert knows.outcome == guesses.outcome == CallOutcome.NOT_VERIFIED
    assert knows.played == guesses.played


def test_six_failures_lock_the_passphrase_until_the_partner_unlocks_it(api, arabic, enrol):
    enrolment, wrong, right = enrol(), [arabic.passphrase(4, number=1)], [arabic.passphrase(4)]
    early = ask_to_check(api)
    for _ in range(2):
        redialled = ask_to_check(api)
        assert [result_of(api, redialled, says=list(wrong)) for _ in range(3)] == [
            "pending",
            "pending",
            "mismatch",
        ]

    assert result_of(api, early, says=list(right)) == "locked"
    assert ask_to_check(api).status_code == 409
    assert api.send(f"enrolments/{enrolment.pk}/unlock").json()["locked"] is False
    assert result_of(api, ask_to_check(api), says=list(right)) == "match"


def test_a_second_enrolment_never_silently_replaces_the_first(api, arabic, enrol):
    overtaken = ask_to_enrol(api)
    first = enrol()

    call, _ = answered(api, overtaken, says=[arabic.passphrase(take, speaker=IMPOSTOR) for take in range(4)])

    assert (call.outcome, ask_to_enrol(api).status_code) == (CallOutcome.CODE_USED, 409)
    assert Enrolment.objects.get() == first
    assert enrol(number=1, replace=True) == Enrolment.objects.get() != first


def test_a_code_serves_once_and_for_its_own_purpose(api, arabic, enrol):
    enrol()
    check = ask_to_check(api)
    call, _ = answered(api, check, says=[arabic.passphrase(4)])

    assert Prompt.CHOOSE_PASSPHRASE not in call.played
    assert DirectCall(check.json()["access_code"]).outcome is CallOutcome.CODE_USED


def test_identification_names_the_speaker_or_nobody(api, arabic, enrol, organisation, other_api):
    enrol(), enrol(IMPOSTOR)

    def identified(samples, by=api):
        _, request = answered(by, by.send("voice-requests/identifications"), says=[samples] * 3)
        return request["result"], request["external_id"]

    assert identified(arabic.passphrase(4)) == ("identified", USER)
    assert identified(arabic.passphrase(4, speaker=IMPOSTOR)) == ("identified", IMPOSTOR)
    assert identified(arabic.passphrase(4, number=1)) == ("nobody", None)
    assert identified(arabic.passphrase(4), by=other_api) == ("nobody", None)
    assert identified(arabic.passphrase(4), by=Api(organisation, is_test=True)) == ("nobody", None)
    voice_consent.withdraw(Signer.objects.get(external_id=USER), by="test")
    assert identified(arabic.passphrase(4)) == ("nobody", None)


def test_someone_erased_while_the_caller_speaks_is_not_identified(api, arabic, enrol):
    enrol(), enrol(IMPOSTOR)

    def withdraw(action):
        if isinstance(action, actions.AnswerRequest):
            voice_consent.withdraw(Signer.objects.get(external_id=USER), by="test")

    asking = api.send("voice-requests/identifications")
    assert result_of(api, asking, says=[arabic.passphrase(4)] * 3, meanwhile=withdraw) == "nobody"


def test_nothing_is_heard_without_consent(api, arabic):
    call, request = answered(api, ask_to_enrol(api), keys={Prompt.ASK_VOICE_CONSENT: "3"})

    assert (call.outcome, call.embedded, request["result"]) == (CallOutcome.NO_VOICE_CONSENT, 0, "pending")


def test_consent_withdrawn_in_mid_call_stops_the_enrolment(api, arabic):
    def withdraw(action):
        if isinstance(action, actions.AnswerRequest):
            voice_consent.withdraw(Signer.objects.get(), by="test")

    answered(api, ask_to_enrol(api), says=[arabic.passphrase(take) for take in range(4)], meanwhile=withdraw)

    assert not Enrolment.objects.exists()


def test_a_passphrase_leaves_events_but_no_audio_that_a_partner_could_fetch(api, arabic, enrol, organisation):
    enrol()
    answered(api, ask_to_check(api), says=[arabic.passphrase(4)])

    assert [(each["type"], each["data"]["details"]["outcome"]) for each in api.events("voice.")] == [
        ("voice.enrolled", "enrolled"),
        ("voice.checked", "match"),
    ]
    assert not Recording.objects.exists()
    assert len(api.fetch(f"signers/{USER}/export.zip").content) < 5000
    audit.verify(organisation)


def test_a_print_by_an_older_engine_is_made_again_from_its_takes(api, arabic, enrol):
    current = enrol().engine_version
    Enrolment.objects.update(engine_version="older", encrypted_print=b"", encrypted_key=b"")

    start_rebuilding()
    run_jobs()

    assert Enrolment.objects.get().engine_version == current
    assert (
        result_of(api, api.send("voice-requests/identifications"), says=[arabic.passphrase(4)])
        == "identified"
    )


def test_a_legal_hold_keeps_a_deleted_enrolment_out_of_use(api, enrol):
    enrolment = enrol()
    holds.place(enrolment.signer, reason="A dispute", by="test")

    assert api.send(f"enrolments/{enrolment.pk}", "delete").status_code == 204
    assert (Enrolment.objects.get().in_use, api.read("enrolments")["items"]) == (False, [])
    assert ask_to_check(api).status_code == 409


def test_requests_expire_can_be_cancelled_and_belong_to_one_organisation(api, other_api):
    late, cancelled = (ask_to_enrol(api, name=name).json() for name in ("one", "two"))
    VoiceRequest.objects.filter(pk=late["id"]).update(expires_at=timezone.now() - timedelta(seconds=1))

    assert other_api.send(f"voice-requests/{cancelled['id']}/cancel").status_code == 404
    assert api.send(f"voice-requests/{cancelled['id']}/cancel").json()["result"] == "cancelled"
    assert {DirectCall(each["access_code"]).outcome for each in (late, cancelled)} == {CallOutcome.CODE_USED}
    requests.expire_overdue()
    assert api.read(f"voice-requests/{late['id']}")["result"] == "expired"


@pytest.mark.parametrize(
    ("help_line", "is_test", "rung"), [("", False, ""), (HELP_LINE, False, HELP_LINE), (HELP_LINE, True, "")]
)
def test_help_is_offered_where_there_is_a_line_and_a_test_rings_nobody(api, help_line, is_test, rung):
    Organisation.objects.update(help_line=help_line)
    asking = ask_to_enrol(api)
    VoiceRequest.objects.update(is_test=is_test)

    def press_zero(action):
        if isinstance(action, actions.Listen):
            Call.objects.update(outcome=CallOutcome.VOICE_TRANSFERRED, ended_at=timezone.now())

    call = DirectCall(asking.json()["access_code"], meanwhile=press_zero)

    assert (Prompt.OFFER_HELP in call.played) == bool(help_line)
    assert transfer_number(pk=call.id) == rung
