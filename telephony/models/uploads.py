from django.db import models

from signatures.models.base import Owned

CHECK_UPLOAD = "check_upload"  # the job


class UploadState(models.TextChoices):
    QUEUED = "queued"
    CHECKED = "checked"  # whether or not it signed
    FAILED = "failed"  # it could not be used


class LongUpload(Owned):
    """A recording that is too long to check while its sender waits, and what came of it."""

    signature = models.ForeignKey("signatures.Signature", models.PROTECT, related_name="long_uploads")
    code_digest = models.CharField(max_length=64)  # the signature's, when it was sent
    file = models.CharField(max_length=100, blank=True)  # as it was sent, until it has been checked
    sha256 = models.CharField("SHA-256", max_length=64)
    details = models.JSONField(default=dict)  # what the sender said of it
    state = models.CharField(max_length=20, choices=UploadState, default=UploadState.QUEUED)
    result = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["signature"], condition=models.Q(state="queued"), name="one_upload_in_the_queue"
            )
        ]

    def __str__(self) -> str:
        return f"Upload: {self.get_state_display()}"
