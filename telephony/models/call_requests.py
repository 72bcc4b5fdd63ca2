from django.db import models

from signatures.models.base import Owned


class RequestState(models.TextChoices):
    QUEUED = "queued"
    DIALLING = "dialling"  # marked before the carrier is asked
    ANSWERED = "answered"
    BUSY = "busy"
    NO_ANSWER = "no_answer"
    VOICEMAIL = "voicemail"
    FAILED = "failed"
    CANCELLED = "cancelled"  # by Sayso, before dialling
    UNKNOWN = "unknown"  # the carrier never said; a late callback can still settle it


UNDER_WAY = (RequestState.QUEUED, RequestState.DIALLING)


class CallRequest(Owned):
    """A request that Sayso ring a signer, and what came of it."""

    signature = models.ForeignKey("signatures.Signature", models.PROTECT, related_name="call_requests")
    number = models.CharField(max_length=20)
    state = models.CharField(max_length=20, choices=RequestState, default=RequestState.QUEUED)
    detail = models.CharField(max_length=200, blank=True)
    call = models.OneToOneField("signatures.Call", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["number"], condition=models.Q(state__in=UNDER_WAY), name="one_ringing_per_number"
            )
        ]
        indexes = [
            models.Index(fields=["number", "created_at"]),
            models.Index(fields=["organisation", "created_at"]),
            models.Index(fields=["state", "created_at"]),
        ]

    def __str__(self) -> str:
        return f"Call request: {self.get_state_display()}"
