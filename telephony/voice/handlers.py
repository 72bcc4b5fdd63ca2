"""How renderings hang on the record: made when a signer's turn comes, and gone when the document ends."""

from signatures.background import jobs
from signatures.background.schedule import periodically
from signatures.models import AuditEvent, EventKind, Signature, SignatureState
from signatures.own_voice import can_speak
from signatures.privacy.personal_data import PersonalData, declare
from signatures.trail import audit
from telephony.models import PendingRendering, Rendering
from telephony.voice import RENDER

RENDERINGS = PersonalData(
    "texts in Sayso's voice",
    Rendering,
    document="signature__document",
    signer="signature__signer",
    exported=("created_at",),
)

jobs.handles_lazily(RENDER, "telephony.voice.ahead.render", is_long=True)
declare(
    RENDERINGS,
    PersonalData(
        "texts to render", PendingRendering, document="signature__document", signer="signature__signer"
    ),
)


@periodically
def resume_rendering() -> None:
    """In case a job was given up, or missed new work as it ended."""
    for organisation_id in list(PendingRendering.objects.values_list("organisation", flat=True).distinct()):
        jobs.enqueue_once(RENDER, organisation_id)


@audit.on(EventKind.SIGNATURE_OPENED)
def render_ahead(event: AuditEvent) -> None:
    assert event.signature
    _ask_for(event.signature)


@audit.on(EventKind.SIGNATURE_REWORDED)
def render_again(event: AuditEvent) -> None:
    """The old name goes at once. A new title is said to the document's other signers too."""
    assert event.document
    forget(event)
    for signature in event.document.signatures.filter(state=SignatureState.PENDING):
        _ask_for(signature)


@audit.on(
    EventKind.DOCUMENT_COMPLETED,
    EventKind.DOCUMENT_DECLINED,
    EventKind.DOCUMENT_EXPIRED,
    EventKind.DOCUMENT_VOIDED,
)
def forget(event: AuditEvent) -> None:
    """What was played is evidence, but the call's recording holds that."""
    assert event.document
    RENDERINGS.remove(RENDERINGS.of_document(event.document.pk))


def _ask_for(signature: Signature) -> None:
    if can_speak(signature.locale):
        owner, in_bulk = signature.organisation_id, bool(signature.document.batch_id)
        PendingRendering.objects.create(organisation_id=owner, signature=signature, in_bulk=in_bulk)
        jobs.enqueue_once(RENDER, owner)
