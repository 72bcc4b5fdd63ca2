from typing import Any, NoReturn

from django.db import models

from signatures.models.base import OwnedQuerySet


class EventKind(models.TextChoices):
    DOCUMENT_CREATED = "document.created"
    DOCUMENT_COMPLETED = "document.completed"
    DOCUMENT_DECLINED = "document.declined"
    DOCUMENT_EXPIRED = "document.expired"
    DOCUMENT_VOIDED = "document.voided"
    DOCUMENT_ADDENDUM = "document.addendum"
    DOCUMENT_SEALING_FAILED = "document.sealing_failed"
    DOCUMENT_PURGED = "document.purged"
    DOCUMENT_CHANGED = "document.changed"
    TEMPLATE_CHANGED = "template.changed"
    BATCH_STARTED = "batch.started"
    BATCH_FINISHED = "batch.finished"
    BATCH_VOIDED = "batch.voided"
    CALL_REQUESTED = "call.requested"
    CALL_UNANSWERED = "call.unanswered"
    CALL_HANDED_OVER = "call.handed_over", "An agent is to put the signer through"
    CALL_CONNECTED = "call.connected"
    CALL_CONSENTED = "call.consented"
    CALL_ENDED = "call.ended"
    CALL_RECORDED = "call.recorded"
    CALL_RECORDING_LOST = "call.recording_lost"
    UPLOAD_QUEUED = "upload.queued"
    UPLOAD_FINISHED = "upload.finished"
    SIGNATURE_REQUESTED = "signature.requested"
    SIGNATURE_OPENED = "signature.opened", "Ready to be signed"  # the signer's turn has come; not a viewing
    SIGNATURE_SHOWN = "signature.shown", "Pages shown to the signer"
    SIGNATURE_DOWNLOADED = "signature.downloaded", "Document downloaded by the signer"
    SIGNATURE_CODE_REPLACED = "signature.code_replaced"
    SIGNATURE_REWORDED = "signature.reworded", "Statement filled in again"
    SIGNATURE_PHRASES_SUPPLIED = "signature.phrases_supplied"
    SIGNATURE_ATTEMPTED = "signature.attempted"
    SIGNATURE_STEP_COMPLETED = "signature.step_completed"
    SIGNATURE_WRONG_SECRET = "signature.wrong_secret", "Wrong digits keyed"
    SIGNATURE_LOCKED = "signature.locked"
    SIGNATURE_COOLING_OFF = "signature.cooling_off"
    SIGNATURE_SIGNED = "signature.signed"
    SIGNATURE_DECLINED = "signature.declined"
    SIGNATURE_HEARD = "signature.heard", "Heard a second time"
    SIGNATURE_CHECKED = "signature.checked"
    SIGNATURE_REOPENED = "signature.reopened"
    SIGNATURE_FLAGGED = "signature.flagged"
    SIGNATURE_QUESTIONED = "signature.questioned"
    SIGNATURE_PROPOSED = "signature.proposed", "Decision proposed"
    SIGNATURE_CONFIRMED = "signature.confirmed"
    SIGNATURE_REJECTED = "signature.rejected"
    REVIEW_OVERDUE = "review.overdue"
    MESSAGE_SENT = "message.sent"
    MESSAGE_FAILED = "message.failed"
    SIGNER_CORRECTED = "signer.corrected"
    SIGNER_EXPORTED = "signer.exported"
    SIGNER_ERASED = "signer.erased"
    SIGNER_ERASURE_REFUSED = "signer.erasure_refused"
    VOICEPRINT_DELETED = "voiceprint.deleted"
    VOICE_REQUESTED = "voice.requested"
    VOICE_CONSENTED = "voice.consented"
    VOICE_REQUEST_CLOSED = "voice.request_closed"
    VOICE_ENROLLED = "voice.enrolled"
    VOICE_CHECKED = "voice.checked"
    VOICE_PROPOSED = "voice.proposed", "Decision proposed on a voice check"
    VOICE_REVIEWED = "voice.reviewed"
    VOICE_RESET = "voice.reset"
    VOICE_IDENTIFIED = "voice.identified"
    VOICE_UNLISTED = "voice.unlisted", "Voice taken off the watchlist"
    PACK_ADDED = "pack.added"
    PACK_REMOVED = "pack.removed"
    HOLD_PLACED = "hold.placed"
    HOLD_LIFTED = "hold.lifted"
    FILE_FETCHED = "file.fetched"
    DATA_EXPORTED = "data.exported"
    JOB_RETRIED = "job.retried"
    KEY_CREATED = "key.created"
    KEY_REVOKED = "key.revoked"
    WEBHOOK_CHANGED = "webhook.changed"
    WEBHOOK_DISABLED = "webhook.disabled"
    MEMBER_CHANGED = "member.changed"
    SETTINGS_CHANGED = "settings.changed"
    INSTALLATION_RESTORED = "installation.restored"
    INSTALLATION_RELEASED = "installation.released"


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("The audit trail only grows: its events cannot be changed or deleted.")


class AuditQuerySet(OwnedQuerySet["AuditEvent"]):
    update = delete = _refuse


class AuditEvent(models.Model):
    """A link in a hash chain: a document's chain, or its organisation's for events that have no document."""

    organisation = models.ForeignKey("Organisation", models.PROTECT, related_name="+")
    document = models.ForeignKey("Document", models.PROTECT, null=True, related_name="events")
    signature = models.ForeignKey("Signature", models.PROTECT, null=True, related_name="events")
    chain = models.UUIDField()
    sequence = models.PositiveIntegerField()
    kind = models.CharField(max_length=40)  # an EventKind
    at = models.DateTimeField()
    payload = models.JSONField(null=True)  # erasing it and its salt leaves the chain whole
    salt = models.CharField(max_length=32)
    payload_digest = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)

    objects = AuditQuerySet.as_manager()

    class Meta:
        ordering = ["chain", "sequence"]
        constraints = [models.UniqueConstraint(fields=["chain", "sequence"], name="one_event_per_place")]
        indexes = [models.Index(fields=["organisation", "kind", "-id"])]

    def __str__(self) -> str:
        return f"{self.sequence}. {self.kind}"

    def save(self, **kwargs: Any) -> None:
        if not self._state.adding:
            _refuse()
        super().save(**kwargs)

    delete = _refuse
