"""How events, webhooks, messages and batches hang on the record."""

from contextlib import suppress
from datetime import datetime

from partners import cleanup, personal_data
from partners.access import keys
from partners.bulk import WORK_ON_BATCH
from partners.events import feed
from partners.events.event_types import EVENT_TYPES
from partners.messages import outbox
from partners.models import Channel, MessagePurpose, Template
from partners.webhooks import dispatching
from signatures.background import jobs
from signatures.background.queues import HTTP_QUEUE
from signatures.background.schedule import every_tick, periodically
from signatures.errors import InvalidError
from signatures.models import AuditEvent, EventKind, SignatureState, Signer
from signatures.privacy.personal_data import declare
from signatures.trail import audit, ledger
from telephony.carriers.base import text_reported
from telephony.packs.availability import CallLanguages

jobs.handles_lazily(
    WORK_ON_BATCH, "partners.bulk.batches.work", give_up="partners.bulk.batches.give_up", is_long=True
)
for name, handler in {
    dispatching.DELIVER: "partners.webhooks.delivering.deliver",
    outbox.SEND_JOBS[Channel.EMAIL]: "partners.messages.transports.send_emails",
    outbox.SEND_JOBS[Channel.SMS]: "partners.messages.transports.send_texts",
}.items():
    jobs.handles_lazily(name, handler, queue=HTTP_QUEUE)

every_tick(dispatching.wake_endpoints)
every_tick(outbox.enqueue_due)
periodically(outbox.send_due_reminders)
periodically(cleanup.delete_expired)

text_reported.connect(outbox.note_text_report)
declare(*personal_data.PERSONAL_DATA)
ledger.keep(EventKind.KEY_REVOKED, ("key_id", "ends_at"), keys.revoke_again)


@audit.on(EventKind.DOCUMENT_CREATED)
def keep_shared_pdf(event: AuditEvent) -> None:
    """Deleting a template destroys its PDF unless a committed document names it."""
    assert event.document
    if event.document.template_id:
        Template.hold(event.document.template_id)


@audit.on(*EVENT_TYPES)
def tell_partner(event: AuditEvent) -> None:
    dispatching.fan_out(feed.publish(event))


@audit.on(EventKind.SIGNATURE_OPENED)
def invite(event: AuditEvent) -> None:
    assert event.signature
    outbox.queue(
        event.signature,
        MessagePurpose.SIGN_AGAIN if event.signature.supersedes_id else MessagePurpose.INVITATION,
    )


@audit.on(EventKind.SIGNATURE_PHRASES_SUPPLIED)
def invite_once_there_are_phrases(event: AuditEvent) -> None:
    assert event.signature
    if event.signature.state == SignatureState.PENDING and not event.signature.messages.exists():
        invite(event)


@audit.on(EventKind.SIGNATURE_CODE_REPLACED)
def send_new_code(event: AuditEvent) -> None:
    assert event.signature
    if event.signature.state == SignatureState.PENDING:
        outbox.queue(event.signature, MessagePurpose.NEW_CODE)


@audit.on(EventKind.SIGNER_CORRECTED)
def refuse_language_that_cannot_be_spoken(event: AuditEvent) -> None:
    if event.payload and "language" in event.payload["changed"]:
        signer = Signer.objects.get(pk=event.payload["signer"])
        CallLanguages(signer.organisation_id).require(signer.language, "language")


@audit.on(EventKind.SIGNER_CORRECTED)
def fill_in_corrected_name(event: AuditEvent) -> None:
    if event.signature and event.payload and "name" in event.payload["changed"]:
        from partners.documents import templating  # the statement reader is slow to import

        templating.fill_in_again(event.signature)


@audit.on(EventKind.SIGNATURE_REQUESTED)
def fill_in_name_corrected_during_review(event: AuditEvent) -> None:
    assert event.signature
    if (earlier := event.signature.supersedes) and earlier.signer_name != event.signature.signer_name:
        from partners.documents import templating

        with suppress(InvalidError):  # a name that does not fit the wording must not undo the decision
            templating.fill_in_again(event.signature)


@audit.on(EventKind.DOCUMENT_VOIDED)
def tell_of_withdrawal(event: AuditEvent) -> None:
    assert event.document
    outbox.notify(event.document, MessagePurpose.WITHDRAWN)


@audit.on(EventKind.DOCUMENT_CHANGED)
def tell_of_earlier_deadline(event: AuditEvent) -> None:
    assert event.document
    assert event.payload
    if event.document.expires_at < datetime.fromisoformat(event.payload["was"]):
        outbox.notify(event.document, MessagePurpose.EARLIER_DEADLINE)


@audit.on(EventKind.DOCUMENT_COMPLETED)
def send_copies(event: AuditEvent) -> None:
    assert event.document
    for signature in event.document.signatures.filter(state=SignatureState.SIGNED):
        outbox.queue(signature, MessagePurpose.COPY)
