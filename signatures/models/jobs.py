from django.db import models

from signatures.models.base import Row


class JobState(models.TextChoices):
    WAITING = "waiting"
    FAILED = "failed"  # given up; a job that succeeds is deleted


class Job(Row):
    """Work that must happen, written in the same transaction as its cause."""

    name = models.CharField(max_length=50)
    subject = models.UUIDField(db_index=True)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.WAITING)
    due_at = models.DateTimeField()  # while a worker holds the job, this is when its lease runs out
    sent_at = models.DateTimeField(null=True, blank=True)
    lease = models.UUIDField(null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"])]

    def __str__(self) -> str:
        return f"{self.name} {self.subject}"
