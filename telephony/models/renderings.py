from django.db import models

from signatures.models.base import Owned


class Rendering(Owned):
    """One sentence in Sayso's voice, kept for a signature's calls until its document ends.

    Signatures that need the same sentence name the same file, which goes with the last of them.
    """

    signature = models.ForeignKey("signatures.Signature", models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, db_index=True)  # of the voice and the words
    file = models.CharField(max_length=100, db_index=True)
    sha256 = models.CharField("SHA-256", max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["signature", "digest"], name="one_rendering_each")]

    def __str__(self) -> str:
        return self.digest


class PendingRendering(Owned):
    """A signature whose texts a worker has yet to render. Its invitation waits for that."""

    signature = models.ForeignKey("signatures.Signature", models.CASCADE, related_name="+")
    in_bulk = models.BooleanField()  # it gives way to a document that was sent alone
    attempts = models.PositiveSmallIntegerField(default=0)  # that were begun and never ended

    class Meta:
        indexes = [models.Index(fields=["organisation", "in_bulk", "created_at"])]

    def __str__(self) -> str:
        return f"Rendering for {self.signature_id}"
