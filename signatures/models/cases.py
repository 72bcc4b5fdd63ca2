"""What a flagged signature shares with anything else that waits for an auditor."""

from django.db import models
from django.utils import timezone

from signatures.models.base import Owned


class AbstractCase(Owned):
    """Each kind also has `proposals`."""

    review_due_at = models.DateTimeField(null=True, blank=True)
    overdue_reported = models.BooleanField(default=False)
    claimed_by = models.CharField(max_length=150, blank=True)
    claimed_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def holder(self) -> str:
        """The auditor who has the case now, if any. A claim lapses, so that a closed tab holds nothing."""
        return self.claimed_by if self.claimed_until and self.claimed_until > timezone.now() else ""
