from django.db import models

from signatures.models.base import Owned


class ApiKey(Owned):
    name = models.CharField(max_length=100)
    hint = models.CharField(max_length=12, editable=False)  # the start of the key, to tell keys apart
    digest = models.CharField(max_length=64, unique=True, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"{self.name} ({self.hint}…)"
