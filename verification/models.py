from django.db import models

from signatures.models.base import Owned


class VoiceSample(Owned):
    """What the engine measured in one signature's reading. A signer's trusted samples are their voiceprint."""

    signature = models.OneToOneField("signatures.Signature", models.PROTECT, related_name="voice_sample")
    signer = models.ForeignKey("signatures.Signer", models.PROTECT, related_name="voice_samples")
    engine_version = models.CharField(max_length=100)
    encrypted_analysis = models.BinaryField()
    usable = models.BooleanField()  # enough speech, and clear enough, to learn from
    trusted = models.BooleanField(default=False)
    is_reference = models.BooleanField(default=False)

    class Meta:
        ordering = ["created_at"]
        indexes = [
            models.Index(
                fields=["organisation", "-created_at"],
                condition=models.Q(trusted=True, is_reference=True),
                name="references_by_age",
            )
        ]

    def __str__(self) -> str:
        return f"Voice in signature {self.signature_id}"


class StoredCalibration(Owned):
    """A calibration refitted to one organisation's decisions. The newest for the engine's version applies."""

    engine_version = models.CharField(max_length=100)
    parameters = models.JSONField()

    class Meta:
        get_latest_by = "created_at"

    def __str__(self) -> str:
        return f"Calibration of {self.engine_version}"
