"""The audit events that partners hear of, and which details of each. Nothing else leaves the trail."""

from dataclasses import dataclass

from signatures.models import EventKind as Kind


@dataclass(frozen=True)
class EventType:
    meaning: str
    details: tuple[str, ...] = ()


_OF_VOICE_REQUEST = ("voice_request", "kind", "outcome")
EVENT_TYPES = {
    Kind.DOCUMENT_CREATED: EventType("A document was sent for signing.", ("expires_at",)),
    Kind.DOCUMENT_CHANGED: EventType("The deadline was moved.", ("expires_at",)),
    Kind.DOCUMENT_COMPLETED: EventType("Every signature stands, and the sealed PDF can be fetched."),
    Kind.DOCUMENT_DECLINED: EventType("A signer declined, which ends the document."),
    Kind.DOCUMENT_EXPIRED: EventType("The deadline passed with a signature missing."),
    Kind.DOCUMENT_VOIDED: EventType("The document was withdrawn.", ("reason",)),
    Kind.DOCUMENT_ADDENDUM: EventType("A later finding was added.", ("number", "sha256", "finding", "fraud")),
    Kind.DOCUMENT_SEALING_FAILED: EventType("Sealing kept failing, and waits for the operator."),
    Kind.DOCUMENT_PURGED: EventType("The document's files were deleted."),
    Kind.SIGNATURE_OPENED: EventType("It is this signer's turn, and their code works."),
    Kind.SIGNATURE_CODE_REPLACED: EventType("The signer has a new code and link."),
    Kind.SIGNATURE_REWORDED: EventType("A corrected name was filled into the statement or the title."),
    Kind.SIGNATURE_COOLING_OFF: EventType("Three tries failed, and the signer must wait.", ("until",)),
    Kind.SIGNATURE_SIGNED: EventType(
        "The signer signed. The checks follow.", ("manner", "speaker", "answers")
    ),
    Kind.SIGNATURE_LOCKED: EventType("A secret was keyed wrongly six times. A new code gives new tries."),
    Kind.SIGNATURE_DECLINED: EventType("The signer declined.", ("reason",)),
    Kind.SIGNATURE_CHECKED: EventType(
        "Every check has finished, the voice check last.", ("outcome", "answers")
    ),
    Kind.SIGNATURE_REOPENED: EventType("The voice is being checked again.", ("reason",)),
    Kind.SIGNATURE_FLAGGED: EventType("The signature waits for an auditor.", ("reasons",)),
    Kind.SIGNATURE_CONFIRMED: EventType("An auditor confirmed the signature."),
    Kind.SIGNATURE_REJECTED: EventType(
        "An auditor did not accept the signature. `fraud` says whether the voice was someone else's.",
        ("fraud",),
    ),
    Kind.REVIEW_OVERDUE: EventType(
        "A flagged signature or voice check has waited too long for an auditor.", ("voice_request",)
    ),
    Kind.CALL_UNANSWERED: EventType("Sayso rang the signer, and did not reach them.", ("outcome",)),
    Kind.CALL_ENDED: EventType("A call about this signature ended.", ("call", "outcome")),
    Kind.UPLOAD_FINISHED: EventType(
        "A long recording has been checked, or could not be used.",
        ("upload", "state", "signed", "reason", "detail"),
    ),
    Kind.MESSAGE_SENT: EventType("An email or SMS left for the signer.", ("message", "purpose", "channel")),
    Kind.MESSAGE_FAILED: EventType(
        "An email or SMS did not reach the signer, or may not have.",
        ("message", "purpose", "channel", "problem"),
    ),
    Kind.SIGNER_CORRECTED: EventType("A signer's details were corrected.", ("signer", "changed")),
    Kind.VOICE_ENROLLED: EventType("A caller enrolled words or a passphrase.", _OF_VOICE_REQUEST),
    Kind.VOICE_CHECKED: EventType(
        "A voice request, or a signer's passphrase, was checked.", _OF_VOICE_REQUEST
    ),
    Kind.VOICE_REVIEWED: EventType(
        "An auditor confirmed or rejected an inconclusive voice check.", (*_OF_VOICE_REQUEST, "fraud")
    ),
    Kind.VOICE_IDENTIFIED: EventType("An identification ended, with someone or nobody.", _OF_VOICE_REQUEST),
    Kind.VOICE_REQUEST_CLOSED: EventType("A voice request expired or was cancelled.", _OF_VOICE_REQUEST),
    Kind.BATCH_FINISHED: EventType("A batch stopped sending.", ("batch", "state", "sent", "invalid")),
    Kind.BATCH_VOIDED: EventType("A batch's unfinished documents have been voided.", ("batch", "voided")),
    Kind.WEBHOOK_DISABLED: EventType("Sayso stopped sending to an endpoint.", ("endpoint", "reason")),
}
