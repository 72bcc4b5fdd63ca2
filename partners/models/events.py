from django.db import models

from signatures.models.base import Owned


class Event(Owned):
    """An audit event that partners may hear of. What they are told is read from that event."""

    SUBJECTS = ("source__document", "source__signature__signer")  # what describing an event needs

    source = models.OneToOneField("signatures.AuditEvent", models.PROTECT, related_name="+")
    type = models.CharField(max_length=40)
    is_test = models.BooleanField()
    position = models.BigIntegerField(null=True)  # in the feed; given once the event has been committed

    class Meta:
        indexes = [models.Index(fields=["organisation", "is_test", "position", "source"])]

    def __str__(self) -> str:
        return self.type


class Feed(models.Model):
    organisation = models.OneToOneField(
        "signatures.Organisation", models.PROTECT, primary_key=True, related_name="+"
    )
    last_position = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Feed at {self.last_position}"


class Endpoint(Owned):
    url = models.URLField("URL", max_length=2000)
    types = models.JSONField(default=list, blank=True)  # empty for every type
    is_test = models.BooleanField(default=False)
    encrypted_secret = models.BinaryField()
    encrypted_old_secret = models.BinaryField(default=b"")
    old_secret_until = models.DateTimeField(null=True, blank=True)
    failing_since = models.DateTimeField(null=True, blank=True)
    resting_until = models.DateTimeField(null=True, blank=True)  # it is down, or asked for a pause
    disabled_at = models.DateTimeField(null=True, blank=True)
    disabled_reason = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name = "webhook endpoint"

    def __str__(self) -> str:
        return self.url


class DeliveryState(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(Owned):
    """One event on its way to one endpoint."""

    # Unconstrained, so that deleting an endpoint cannot fail the transaction that is recording a signature.
    endpoint = models.ForeignKey(
        Endpoint, models.CASCADE, related_name="deliveries", db_index=False, db_constraint=False
    )
    event = models.ForeignKey(Event, models.CASCADE, related_name="deliveries")
    is_test = models.BooleanField()
    state = models.CharField(max_length=20, choices=DeliveryState, default=DeliveryState.PENDING)
    due_at = models.DateTimeField(null=True)  # only while pending
    failures = models.PositiveSmallIntegerField(default=0)  # since it was last sent or resent
    log = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["endpoint", "due_at"]),
            models.Index(fields=["endpoint", "-created_at", "-id"]),
            models.Index(fields=["created_at"]),
        ]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
