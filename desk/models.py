from django.conf import settings
from django.db import models

from signatures.models.base import Owned


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    AUDITOR = "auditor"
    SENDER = "sender"
    READ_ONLY = "read_only", "Read-only"


class Member(Owned):
    """A member of staff, bound to one organisation."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="member")
    role = models.CharField(max_length=20, choices=Role)

    def __str__(self) -> str:
        return str(self.user)
