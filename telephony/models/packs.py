from collections.abc import Iterable

from django.db import models

from signatures.models.base import Owned
from telephony.prompts import TRANSLATED


class PromptPack(Owned):
    """An organisation's recordings for one language. Adding the language again replaces them."""

    language = models.CharField(max_length=20)
    file = models.CharField(max_length=100)
    sha256 = models.CharField("SHA-256", max_length=64)
    words = models.PositiveSmallIntegerField()
    voices = models.PositiveSmallIntegerField()
    prompts_in_english = models.PositiveSmallIntegerField()
    captions = models.PositiveSmallIntegerField(default=0)  # prompts whose text has been translated
    number = models.CharField(max_length=20, blank=True)  # whoever rings it is greeted in this language
    added_by = models.CharField(max_length=200)

    class Meta:
        ordering = ["language"]
        constraints = [
            models.UniqueConstraint(fields=["organisation", "language"], name="one_pack_per_language"),
            models.UniqueConstraint(
                fields=["number"], condition=~models.Q(number=""), name="one_pack_per_number"
            ),
        ]

    def __str__(self) -> str:
        return self.language

    @property
    def captions_in_english(self) -> int:
        return len(TRANSLATED) - self.captions


def nearest(packs: Iterable[PromptPack], language: str) -> PromptPack | None:
    """The pack for "pt-BR", or else for "pt"."""
    fitting = [pack for pack in packs if f"{language.lower()}-".startswith(f"{pack.language}-")]
    return max(fitting, key=lambda pack: len(pack.language), default=None)
