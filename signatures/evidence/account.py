"""The account of one signature, in words. It says what was checked, and never more."""

from collections.abc import Iterator
from datetime import UTC, datetime

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from signatures.evidence import origin
from signatures.evidence.references import references_of
from signatures.models import (
    Attempt,
    AuditEvent,
    Call,
    EventKind,
    HearingOutcome,
    Manner,
    Recording,
    ReviewState,
    Signature,
    Speaker,
    Step,
    VoiceCheck,
)
from signatures.models.calls import Doubt
from signatures.reviews.flagging import decision_in
from signatures.services import preconditions, steps

Row = tuple[str, str]

_ROUTES = {
    "twilio": gettext_lazy("A telephone call, carried by Twilio."),
    "call_me": gettext_lazy("A telephone call that Sayso placed to the number on file for the signer."),
    "softphone": gettext_lazy("Audio sent from the operator's own software phone, with no carrier."),
    "asterisk": gettext_lazy("A telephone call, through the operator's own exchange."),
    "browser": gettext_lazy("A web browser's microphone, opened from the signer's link."),
    "upload": gettext_lazy(
        "A recording that the sender made and uploaded. Sayso did not take part in the call."
    ),
    "test": gettext_lazy("A simulation. Nobody called."),
}
_CONSENTS = {
    "recording": gettext_lazy("being recorded"),
    "signing": gettext_lazy("signing electronically"),
    "voiceprint": gettext_lazy("a voiceprint"),
}
_SPEAKERS = {
    Speaker.INTERPRETER: gettext_lazy("the signer's interpreter"),
    Speaker.RELAY_OPERATOR: gettext_lazy("the signer's relay operator"),
    Speaker.REPRESENTATIVE: gettext_lazy("the signer's representative"),
}
_REASONS = {
    "too_quiet": gettext_lazy("too quiet"),
    "too_noisy": gettext_lazy("too noisy"),
    "stopped_early": gettext_lazy("stopped early"),
    "too_few_words": gettext_lazy("too few words"),
    "term_missed": gettext_lazy("term missed"),
    "wrong_digits": gettext_lazy("wrong digits"),
}
_HEARINGS = {
    HearingOutcome.AGREES: gettext_lazy("An open recogniser, %(names)s, found no difference that matters."),
    HearingOutcome.DIFFERS: gettext_lazy(
        "An open recogniser, %(names)s, heard words that DIFFER from the statement."
    ),
    HearingOutcome.UNHEARD: gettext_lazy("NOT heard by an open recogniser, for a technical reason."),
}
_VOICE = {
    VoiceCheck.REFERENCE: gettext_lazy(
        "Not compared: there was no earlier voice of this signer to compare it with."
    ),
    VoiceCheck.MATCH: gettext_lazy("Software found the voice like that in %(earlier)s of this signer."),
    VoiceCheck.MISMATCH: gettext_lazy("Software found the voice UNLIKE that in %(earlier)s of this signer."),
    VoiceCheck.INCONCLUSIVE: gettext_lazy(
        "Inconclusive: software could not say if this is the signer's voice."
    ),
    VoiceCheck.NOT_USED: gettext_lazy("Not checked: the sender keeps no voiceprints."),
    VoiceCheck.OPTED_OUT: gettext_lazy("Not checked: there was no consent to a voiceprint."),
    VoiceCheck.QUEUED: gettext_lazy("It is being checked again."),
}
_DECISIONS = {
    ReviewState.CONFIRMED: gettext_lazy("Confirmed by %(auditor)s on %(when)s."),
    ReviewState.UNCONFIRMED: gettext_lazy(
        "Left unconfirmed by %(auditor)s, who could not tell, on %(when)s."
    ),
    ReviewState.REJECTED: gettext_lazy("Rejected by %(auditor)s, as someone else's voice, on %(when)s."),
}
_FATES = {
    ReviewState.REJECTED: gettext_lazy("An auditor rejected it as someone else's voice."),
    ReviewState.UNCONFIRMED: gettext_lazy("An auditor could not confirm it, and asked for it again."),
    ReviewState.FLAGGED: gettext_lazy("An auditor did not accept it, and that decision is being reviewed."),
    ReviewState.CONFIRMED: gettext_lazy(
        "An auditor confirmed it, but only after it had been asked for again."
    ),
}


def moment(at: datetime | None) -> str:
    assert at
    # Translators: a date and time, in the letters of Django's `date` filter.
    written = format_date(at.astimezone(UTC), _("j F Y, H:i:s"))
    return f"{written} UTC"


def account_of(signature: Signature) -> Iterator[Row]:
    """What `summary_of` leaves out."""
    call = signature.signed_in
    assert call
    if call.speaker != Speaker.SIGNER:
        told = _("NOT the signer: the caller said that they were %(role)s. Sayso did not check that.")
        yield _("Who spoke"), told % {"role": _SPEAKERS[Speaker(call.speaker)]}
    yield _("Route"), " ".join([str(_ROUTES.get(call.route, call.route)), *origin.about_number(call)])
    if call.agent_id:
        yield _("Agent"), origin.about_agent(call)
    if call.recorded_at:
        told = _("%(recorded)s, by the sender's word alone. It was uploaded on %(uploaded)s.")
        yield (
            _("Recorded"),
            told % {"recorded": moment(call.recorded_at), "uploaded": moment(call.created_at)},
        )
    yield _("Consent"), _consent(signature, call)
    turns = preconditions.turns_relied_on(signature)
    yield from _steps(signature, turns) if signature.has_script else map(_turn, turns)
    if others := signature.attempts.exclude(step=Step.POOLED).count() - len(turns):
        told = _("%(count)s more, on which the signature does not rest. The bundle has them all.")
        yield _("Other tries"), told % {"count": others}
    if call.passphrase_matched:
        told = _("Software matched one to the signer's own. It is a secret, so its audio is in no evidence.")
        yield _("Passphrase"), told
    yield _("Whole call"), "\n".join([_whole_call(call), *origin.about_excerpt(call)])
    if turns:
        yield _("Words"), _words(signature, turns)
    # When a signer signed other documents is no business of those who sign this one with them.
    if not signature.document.signatures.exclude(signer=signature.signer_id).exists():
        yield from ((_("Compared with"), _reference(each)) for each in references_of(signature))
    yield _("Review"), review_of(signature)
    if earlier := signature.supersedes:
        given = _("One given on %(when)s does not count.") % {"when": moment(earlier.signed_at)}
        yield _("Earlier signature"), f"{given} {_FATES[ReviewState(earlier.review)]}"


def voice_result(signature: Signature) -> str:
    """With no score or threshold, which would tell an impostor how near they came."""
    assert signature.signed_in
    if signature.document.is_test:
        return _("Not checked: this is a test.")
    if signature.manner == Manner.KEYPAD:
        return _("Not checked: nothing was spoken.")
    if signature.signed_in.speaker != Speaker.SIGNER:
        return _("The signer's voice was not checked, because someone else spoke.")
    count = len(signature.voice_details.get("compared_with", ())) or 1
    earlier = ngettext("an earlier signature", "%(count)s earlier signatures", count) % {"count": count}
    return _VOICE[VoiceCheck(signature.voice_check)] % {"earlier": earlier}


def review_of(signature: Signature) -> str:
    """Every signer reads this, an impostor too. So it names no auditor, and gives no reason or note."""
    history, previous = [], None
    if flagged_at := signature.flagged_at:
        history.append((flagged_at, _("Flagged for review on %(when)s.") % {"when": moment(flagged_at)}))
    for review in signature.reviews.all():
        auditor = _("an auditor") if previous in (None, review.auditor) else _("another auditor")
        words = _DECISIONS[ReviewState(review.decision)]
        history.append((review.created_at, words % {"auditor": auditor, "when": moment(review.created_at)}))
        previous = review.auditor
    lines = [line for _at, line in sorted(history)]
    if signature.review == ReviewState.FLAGGED:
        lines.append(_("It awaits an auditor's decision."))
    if not lines:
        return _("Nothing was flagged, and no auditor reviewed it.")
    return "\n".join([*lines, _("The audit trail has the reasons, and each auditor's name and note.")])


def finding_in(event: AuditEvent) -> str:
    """The name of what an addendum records. One kind of event serves for both refusals, and this does not."""
    return event.kind if event.kind == EventKind.SIGNATURE_REOPENED else f"signature.{decision_in(event)}"


def step_label(taken: steps.TakenStep) -> str:
    return _("Step %(number)s") % {"number": taken.step.number}


def _steps(signature: Signature, turns: list[Attempt]) -> Iterator[Row]:
    for taken in steps.taken(signature):
        lines = [taken.outcome]
        if (done := taken.completed) and done.call.recording_id and done.end > done.start:
            span = _("It is in the whole call from %(start).1f s to %(end).1f s.")
            lines.append(span % {"start": done.start, "end": done.end})
        yield step_label(taken), "\n".join([*lines, *(_turn(each)[1] for each in taken.attempts)])
    yield from (_turn(each) for each in turns if each.script_step is None)


def _words(signature: Signature, turns: list[Attempt]) -> str:
    names = ", ".join(dict.fromkeys(turn.heard_by for turn in turns if turn.heard_by))
    if not signature.second_hearing:
        return _("No open recogniser heard them. They were only compared with what was asked.")
    result = _HEARINGS[HearingOutcome(signature.second_hearing)] % {"names": names}
    if signature.second_hearing != HearingOutcome.AGREES and signature.review == ReviewState.CONFIRMED:
        return " ".join([result, _("An auditor was told so, and confirmed the signature.")])
    return result


def _turn(attempt: Attempt) -> Row:
    if attempt.reason in Doubt.values:
        verdict = _("In DOUBT, and left to an auditor.")
    elif attempt.accepted:
        verdict = _("Accepted at the time.")
    else:
        reason = _REASONS.get(attempt.reason, attempt.reason.replace("_", " "))
        verdict = _("NOT accepted (%(reason)s) at the time.") % {"reason": reason}
    # Another script may need a line of its own, to run from the right.
    asked = (" " if attempt.asked.isascii() else "\n").join([_("Asked:"), attempt.asked])
    label = _("Reading") if attempt.step == Step.STATEMENT else attempt.get_step_display()
    return label, "\n".join([asked, *_what_was_heard(attempt), f"{verdict} {_kept(attempt.recording)}"])


def _what_was_heard(attempt: Attempt) -> list[str]:
    """Never the words that the call matched: it listens only for what was asked, and so finds it."""
    if attempt.heard_by:
        heard = _("Heard: %(words)s") % {"words": attempt.heard or _("(no words)")}
        return [heard, *(_("DIFFERS: %(cause)s") % {"cause": cause} for cause in attempt.causes)]
    if any(map(str.isalnum, attempt.matched)):
        return [_("Compared only with the words asked.")]
    return [_("No words were recognised.")]


def _kept(recording: Recording) -> str:
    length = _("Recording of %(seconds).1f s, with SHA-256:") % {"seconds": recording.seconds}
    return f"{length}\n{recording.sha256}"


def _reference(reference: Signature) -> str:
    given = _("The signer's signature of %(when)s.") % {"when": moment(reference.signed_at)}
    kept = _kept(reference.reading.recording) if reference.reading else _("Its recording is no longer kept.")
    return f"{given}\n{kept}"


def _consent(signature: Signature, call: Call) -> str:
    given = [str(words) for name, words in _CONSENTS.items() if call.consents.get(name)]
    refused = [str(words) for name, words in _CONSENTS.items() if not call.consents.get(name)]
    facts = _("Given to: %(things)s.") % {"things": ", ".join(given)}
    if refused:
        facts += " " + _("Not given to: %(things)s.") % {"things": ", ".join(refused)}
    event = signature.events.filter(kind="call.consented", payload__call=str(call.pk)).last()
    evidence = event.payload if event and event.payload else {}
    if signature.manner == Manner.UPLOADED:
        unasked = _("Sayso did not ask for it, and has only the sender's word.")
        return f"{unasked} {facts}\n{evidence.get('attested', '')}".strip()
    lines = [facts]
    if evidence.get("key") and evidence.get("notice"):
        lines.append(_("The caller pressed %(key)s in answer to: “%(notice)s”") % evidence)
        if evidence["notice"].startswith("["):  # as the words of a pack's recordings are noted
            lines.append(
                _("The notice may have been played in another language. The whole call has what was said.")
            )
    return "\n".join(lines)


def _whole_call(call: Call) -> str:
    if not call.recording:
        return _("The recording of the whole call was LOST. Only the turns of speech listed here are held.")
    lines = [_kept(call.recording)]
    if losses := [_("about %(lost)s s at %(at)s s") % each for each in preconditions.losses_in(call)]:
        lines.append(_("Part of the file could NOT be read: %(losses)s.") % {"losses": "; ".join(losses)})
    return "\n".join(lines)
