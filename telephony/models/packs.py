from django.db import models

from signatures.models.base import Owned


class PromptPack(Owned):
    """An organisation's recordings for one language. Adding the language again replaces them."""

    language = models.CharField(max_length=20)
    file = models.CharField(max_length=100)
    sha256 = models.CharField("SHA-256", max_length=64)
    words = models.PositiveSmallIntegerField()
    voices = models.PositiveSmallIntegerField()
    prompts_in_english = models.PositiveSmallIntegerField()
    added_by = models.CharField(max_length=200)

    class Meta:
        ordering = ["language"]
        constraints = [
            models.UniqueConstraint(fields=["organisation", "language"], name="one_pack_per_language")
        ]

    def __str__(self) -> str:
        return self.language
