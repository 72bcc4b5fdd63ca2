"""Making records through the real services."""

from uuid import uuid4

import numpy as np
from django.utils import timezone

from compliance.handlers import HEAR_AGAIN
from partners.documents import drafts, script_checks, sending
from sayso.demo.partner import sample_pdf
from signatures import access_codes, scripts
from signatures.background import jobs
from signatures.models import Job, JobState, Step, VoiceCheck
from signatures.reviews import flagging
from signatures.services import calls, documents, hearings, preconditions, progress, signing
from speech import audio
from telephony.models import PromptPack

PDF = sample_pdf("Tenancy agreement")
STATEMENT = "I have read the tenancy agreement, and I agree to pay the rent of $950 each month."
SCRIPT = [
    {"say": "You must tell us within ten days if your income changes."},
    {"ask": "Do you understand your rights and duties?", "answer": "yes"},
    {"ask": "Do you want your notices by email?", "answer": "yes_or_no", "id": "email_notices"},
    {"ask": "Please say your full name.", "answer": "name"},
    {"key": "Key in your date of birth, as eight digits.", "equals": "07041956"},
    {"repeat": "I agree to pay $950 each month."},
]
ALL_CONSENTS = {"recording": True, "signing": True, "voiceprint": True}
ACCEPT_FOR_DECLINE = hearings.HearingReport(
    "a stand-in",
    written=["i", "decline", "it"],
    words=[{"text": text, "start": at, "end": at + 1} for at, text in enumerate(["i", "accept", "it"])],
    differences=[
        {"written": "decline", "said": "accept", "parts": [1], "start": 1, "end": 2}
        | {"cause": 'said "accept" for "decline"'}
    ],
    is_plain=False,
)


def make_document(organisation, *signers, statement=STATEMENT, script=None, **options):
    """`script` is as a partner writes it."""
    steps = script and [drafts.read(drafts.StepDraft, **step) for step in script]
    steps = sending.checked(*script_checks.read(None if script else statement, steps), "en-US", "en", False)
    requests = [documents.SignerRequest(who, f"Signer {who}", steps) for who in signers or ["a"]]
    options = {"title": "Tenancy agreement", "pdf": PDF, "by": "test"} | options
    return documents.create(organisation, signers=requests, **options)


def make_signature(organisation, signer="a", **options):
    return make_document(organisation, signer, **options).signatures.get()


def code_of(signature):
    return access_codes.reveal(signature).replace(" ", "")


def ring(caller=""):
    return calls.ring(route="twilio", carrier_id=uuid4().hex, caller=caller)


def open_call(signature, **consents):
    """A call that has keyed the signature's code and consented."""
    call = ring()
    calls.answer(call.pk)
    calls.connect(call.pk, code_of(signature))
    calls.note_consent(call.pk, consents=ALL_CONSENTS | consents)
    return call


def attempt(
    call, step=Step.STATEMENT, *, reason="accepted", asked="", terms=(), samples=None, words=(), **more
):
    report = signing.AttemptReport(
        step, asked, reason == "accepted", reason, list(words), list(terms), 0, 0, **more
    )
    return signing.keep_attempt(call.pk, report, audio.silence(0.1) if samples is None else samples)


def take_steps(call, but=()):
    """Go through SCRIPT as a caller should, but for the steps with these numbers."""
    for step in reloaded(call).signature.steps:
        closed = step.kind in scripts.CLOSED_QUESTIONS
        report = signing.StepReport(step.number, step.number - 1, step.number, "yes" if closed else "")
        turn = {"asked": step.text, "script_step": step.number}
        if step.number in but:
            continue
        if step.kind == "key":
            signing.try_secret(call.pk, report, SCRIPT[4]["equals"])
        elif step.kind == "repeat":
            attempt(call, Step.PHRASE, **turn)
            attempt(call, Step.REPETITION, **turn)
        else:
            if step.kind != "say":
                attempt(call, Step.ANSWER if closed else Step.OPEN_ANSWER, **turn)
            signing.complete_step(call.pk, report)


def sign(signature, *, reading=None, digits=None, recorded=True, heard=True, **consents):
    """Sign in one call. `reading` and `digits` go to `attempt`. Unless `heard`, a worker must hear it."""
    call = open_call(signature, **consents)
    attempt(call, **reading or {})
    attempt(call, Step.DIGITS, **digits or {})
    signing.sign(call.pk)
    calls.end(call.pk, "signed")
    if recorded:
        calls.keep_recording(call.pk, np.zeros((800, 2), np.int16), [])
    return heard_as_written(signature) if heard else reloaded(signature)


def heard_as_written(signature, timed_words=()):
    """Record a second hearing that finds just what was asked, in place of a worker's."""
    reports = {}
    for turn in preconditions.turns_to_hear_again(reloaded(signature)):
        written = turn.asked.split()
        words = list(timed_words) or [{"text": word, "start": 0, "end": 0.1} for word in written]
        reports[turn.pk] = hearings.HearingReport("a stand-in", written, words, [], is_plain=True)
    hearings.record_hearing(signature.pk, reports)
    Job.objects.filter(name=HEAR_AGAIN, subject=signature.pk).delete()
    return reloaded(signature)


def signed_and_checked(signature, outcome=VoiceCheck.REFERENCE):
    """Sign, and record the given result in place of a worker's. The last signature seals the document."""
    sign(signature)
    reasons = [] if outcome in (VoiceCheck.REFERENCE, VoiceCheck.MATCH) else ["The voice differs."]
    flagging.record_voice_check(signature.pk, outcome, reasons=reasons, details={})
    run_jobs(progress.SEAL)
    return reloaded(signature)


def run_jobs(*names):
    """Run every job that is due, and those that they cause, as a worker would. Names restrict which."""
    waiting = Job.objects.filter(state=JobState.WAITING, **{"name__in": names} if names else {})
    while job := waiting.filter(due_at__lte=timezone.now()).order_by("due_at").first():
        jobs.run_job(str(job.pk))


def reloaded(row):
    return type(row).objects.get(pk=row.pk)


def make_pack_row(organisation, language, **facts):
    """A pack that has no recordings, for whatever needs only to know that it is there."""
    blank = {"file": "", "sha256": "", "words": 5, "voices": 2, "prompts_in_english": 0, "added_by": "test"}
    return PromptPack.objects.create(organisation=organisation, language=language, **blank | facts)
