from django.db import models

from signatures.models.base import Owned


class Phrase(Owned):
    """The partner's recording of one part of a signer's statement, for the signer to repeat.

    It belongs to the signer's place in the document, so a signature that is asked for again keeps it.
    """

    document = models.ForeignKey("Document", models.PROTECT, related_name="phrases")
    signer = models.ForeignKey("Signer", models.PROTECT, related_name="+")
    number = models.PositiveSmallIntegerField()
    text = models.TextField()
    file = models.CharField(max_length=100)
    sha256 = models.CharField("SHA-256", max_length=64)
    seconds = models.FloatField()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["document", "signer", "number"], name="one_phrase_per_place")
        ]

    def __str__(self) -> str:
        return self.text
