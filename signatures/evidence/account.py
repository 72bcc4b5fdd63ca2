"""The account of one signature, in words. It says what was checked, and never more."""

from collections.abc import Iterator
from datetime import UTC, datetime

from languages import primary
from signatures.models import (
    Attempt,
    AuditEvent,
    Call,
    EventKind,
    HearingOutcome,
    Manner,
    ReviewState,
    Signature,
    Speaker,
    Step,
    VoiceCheck,
)
from signatures.models.calls import Doubt
from signatures.reviews.flagging import decision_in
from signatures.services import preconditions

Row = tuple[str, str]

_ROUTES = {
    "twilio": "A telephone call, carried by Twilio",
    "call_me": "A telephone call that Sayso placed, through Twilio, to the number on file for the signer",
    "softphone": "Audio sent from the operator's own software phone, with no carrier",
    "asterisk": "A telephone call, through the operator's own exchange",
    "browser": "A web browser's microphone, opened from the signer's link",
    "upload": "A recording that the sender made and uploaded. Sayso did not take part in the call",
    "test": "A simulation. Nobody called",
}
_CONSENTS = {"recording": "being recorded", "signing": "signing electronically", "voiceprint": "a voiceprint"}
_HEARINGS = {
    HearingOutcome.AGREES: "An open recogniser, {recognisers}, found no difference that matters.",
    HearingOutcome.DIFFERS: "An open recogniser, {recognisers}, heard words that DIFFER from the statement.",
    HearingOutcome.UNHEARD: "NOT heard by an open recogniser, for a technical reason.",
}
_VOICE = {
    VoiceCheck.REFERENCE: "Not compared: there was no earlier voice of this signer to compare it with.",
    VoiceCheck.MATCH: "Software found the voice like that in {earlier} of this signer.",
    VoiceCheck.MISMATCH: "Software found the voice UNLIKE that in {earlier} of this signer.",
    VoiceCheck.INCONCLUSIVE: "Inconclusive: software could not say if this is the signer's voice.",
    VoiceCheck.OPTED_OUT: "Not checked: there was no consent to a voiceprint.",
    VoiceCheck.QUEUED: "It is being checked again.",
}
_DECISIONS = {
    ReviewState.CONFIRMED: "Confirmed by {auditor} on {when}.",
    ReviewState.UNCONFIRMED: "Left unconfirmed by {auditor}, who could not tell, on {when}.",
    ReviewState.REJECTED: "Rejected by {auditor}, as someone else's voice, on {when}.",
}
_FATES = {
    ReviewState.REJECTED: "An auditor rejected it as someone else's voice.",
    ReviewState.UNCONFIRMED: "An auditor could not confirm it, and asked for it again.",
    ReviewState.FLAGGED: "An auditor did not accept it, and that decision is being reviewed.",
    ReviewState.CONFIRMED: "An auditor confirmed it, but only after it had been asked for again.",
}


def moment(at: datetime | None) -> str:
    assert at
    return f"{at.astimezone(UTC):%-d %B %Y, %H:%M:%S} UTC"


def account_of(signature: Signature) -> Iterator[Row]:
    call = signature.signed_in
    assert call
    yield "Name", signature.signer_name
    yield "Signed", moment(signature.signed_at)
    yield "How", f"{signature.get_manner_display()}."
    if call.speaker != Speaker.SIGNER:
        role = call.get_speaker_display().lower()
        yield (
            "Who spoke",
            f"NOT the signer: the caller said that they were the signer's {role}. Sayso did not check that.",
        )
    yield "Statement", signature.statement
    yield from map(_turn, turns := preconditions.turns_relied_on(signature))
    if others := signature.attempts.count() - len(turns):
        yield "Other tries", f"{others} more, on which the signature does not rest. The bundle has them all."
    if call.passphrase_matched:
        yield (
            "Passphrase",
            "Software matched one to the signer's own. It is a secret, so its audio is in no evidence.",
        )
    yield "Consent", _consent(signature, call)
    yield "Route", _route(call)
    yield "Whole call", _whole_call(call)
    if turns:
        yield "Words", _words(signature, turns)
    yield "Voice", voice_result(signature)
    yield "Review", review_of(signature)
    if earlier := signature.supersedes:
        fate = _FATES[ReviewState(earlier.review)]
        yield "Earlier signature", f"One given on {moment(earlier.signed_at)} does not count. {fate}"


def voice_result(signature: Signature) -> str:
    """With no score or threshold, which would tell an impostor how near they came."""
    assert signature.signed_in
    if signature.document.is_test:
        return "Not checked: this is a test."
    if signature.manner == Manner.KEYPAD:
        return "Not checked: nothing was spoken."
    if signature.signed_in.speaker != Speaker.SIGNER:
        return "The signer's voice was not checked, because someone else spoke."
    count = len(signature.voice_details.get("compared_with", ()))
    return _VOICE[VoiceCheck(signature.voice_check)].format(
        earlier=f"{count} earlier signatures" if count > 1 else "an earlier signature"
    )


def review_of(signature: Signature) -> str:
    """Every signer reads this, an impostor too. So it names no auditor, and gives no reason or note."""
    flagged_at, previous = signature.flagged_at, None
    history = [(flagged_at, f"Flagged for review on {moment(flagged_at)}.")] if flagged_at else []
    for review in signature.reviews.all():
        auditor = "an auditor" if previous in (None, review.auditor) else "another auditor"
        words = _DECISIONS[ReviewState(review.decision)]
        history.append((review.created_at, words.format(auditor=auditor, when=moment(review.created_at))))
        previous = review.auditor
    lines = [line for _, line in sorted(history)]
    if signature.review == ReviewState.FLAGGED:
        lines.append("It awaits an auditor's decision.")
    if not lines:
        return "Nothing was flagged, and no auditor reviewed it."
    return "\n".join([*lines, "The audit trail has the reasons, and each auditor's name and note."])


def finding_in(event: AuditEvent) -> str:
    """The name of what an addendum records. One kind of event serves for both refusals, and this does not."""
    return event.kind if event.kind == EventKind.SIGNATURE_REOPENED else f"signature.{decision_in(event)}"


def _words(signature: Signature, turns: list[Attempt]) -> str:
    recognisers = " and ".join(dict.fromkeys(turn.heard_by for turn in turns if turn.heard_by))
    if not signature.second_hearing:
        return "No open recogniser heard them. They were only compared with what was asked."
    result = _HEARINGS[HearingOutcome(signature.second_hearing)].format(recognisers=recognisers)
    if signature.second_hearing != HearingOutcome.AGREES and signature.review == ReviewState.CONFIRMED:
        return f"{result} An auditor was told so, and confirmed the signature."
    return result


def _turn(attempt: Attempt) -> Row:
    if attempt.reason in Doubt.values:
        verdict = "In DOUBT, and left to an auditor"
    else:
        verdict = "Accepted" if attempt.accepted else f"NOT accepted ({attempt.reason.replace('_', ' ')})"
        verdict += " at the time"
    lines = [
        "Asked:",
        attempt.asked,
        *_what_was_heard(attempt),
        f"{verdict}. Recording of {attempt.recording.seconds:.1f} s, with SHA-256:",
        attempt.recording.sha256,
    ]
    if attempt.asked.isascii():  # another script may need a line of its own, to run from the right
        lines[:2] = [f"Asked: {attempt.asked}"]
    label = "Reading" if attempt.step == Step.STATEMENT else attempt.get_step_display()
    return label, "\n".join(lines)


def _what_was_heard(attempt: Attempt) -> list[str]:
    """Never the words that the call matched: it listens only for what was asked, and so finds it."""
    if attempt.heard_by:
        return [f"Heard: {attempt.heard or '(no words)'}", *(f"DIFFERS: {cause}" for cause in attempt.causes)]
    if any(map(str.isalnum, attempt.matched)):
        return ["Compared only with the words asked."]
    return ["No words were recognised."]


def _consent(signature: Signature, call: Call) -> str:
    given = [words for name, words in _CONSENTS.items() if call.consents.get(name)]
    refused = [words for name, words in _CONSENTS.items() if not call.consents.get(name)]
    facts = f"Given to: {', '.join(given)}." + (f" Not given to: {', '.join(refused)}." if refused else "")
    event = signature.events.filter(kind="call.consented", payload__call=str(call.pk)).last()
    evidence = event.payload if event and event.payload else {}
    if signature.manner == Manner.UPLOADED:
        attested = evidence.get("attested", "")
        return f"Sayso did not ask for it, and has only the sender's word. {facts}\n{attested}".strip()
    if evidence.get("key") and evidence.get("notice"):
        facts += f"\nThe caller pressed {evidence['key']} in answer to: “{evidence['notice']}”"
        if primary(signature.signer.language) != "en":
            facts += (
                "\nThe notice may have been played in another language. The whole call has what was said."
            )
    return facts


def _route(call: Call) -> str:
    lines = [f"{_ROUTES.get(call.route, call.route)}."]
    if digits := "".join(filter(str.isdecimal, call.caller)):
        lines.append(f"The caller's number, as reported, ends in {digits[-4:]}.")
    if call.attestation:
        lines.append(f"The carrier's attestation of it: {call.attestation}.")
    return " ".join(lines)


def _whole_call(call: Call) -> str:
    if call.recording:
        kept = f"Recording of {call.recording.seconds:.1f} s, with SHA-256:\n{call.recording.sha256}"
        losses = "; ".join(
            f"about {each['lost']} s at {each['at']} s" for each in preconditions.losses_in(call)
        )
        return f"{kept}\nPart of the file could NOT be read: {losses}." if losses else kept
    return "The recording of the whole call was LOST. Only the turns of speech listed here are held."
