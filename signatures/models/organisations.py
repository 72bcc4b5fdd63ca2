from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from languages import primary
from signatures.models.base import Row
from signatures.models.folded import FoldedField, Searchable


class Organisation(Row):
    name = models.CharField(max_length=200)
    locale = models.CharField(
        max_length=10, default="en-US", help_text="Settles how dates and national phone numbers are read."
    )
    min_share_of_words = models.FloatField(
        "share of content words needed",
        null=True,
        blank=True,
        validators=[MinValueValidator(0.5), MaxValueValidator(1)],
        help_text="From 0.5 to 1. Leave empty for the measured default. Terms must always be heard.",
    )
    keep_no_voiceprints = models.BooleanField(
        default=False,
        help_text="Signers are not asked for one, and nothing checks whose voice it is. "
        "Those that you hold stay until their retention period ends.",
    )
    max_false_accepts = models.FloatField(
        "ceiling on false accepts",
        default=0.01,
        validators=[MinValueValidator(0.0001), MaxValueValidator(0.05)],
        help_text="The share of impostors who may pass the voice check: 0.01 is one in a hundred.",
    )
    search_other_signers = models.BooleanField(
        default=False, help_text="Flag a voice that has already signed as someone else."
    )
    search_watchlist = models.BooleanField(
        default=False, help_text="Flag a voice that an auditor has rejected as fraud."
    )
    help_line = models.CharField(
        max_length=20, blank=True, help_text="The number that callers reach by pressing 0."
    )
    allow_keypad_assent = models.BooleanField(
        default=False,
        help_text="Let a signer who cannot speak assent by keypad. An auditor always reviews it.",
    )
    require_second_auditor = models.BooleanField(
        default=False, help_text="A decision takes effect once a second auditor has made the same one."
    )
    review_within_hours = models.PositiveSmallIntegerField(
        "hours allowed for a review", default=24, validators=[MinValueValidator(1), MaxValueValidator(720)]
    )
    review_sample_share = models.FloatField(
        "share of matches to review",
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="Send this share of matches to review, chosen at random, to measure what the check misses.",
    )
    event_count = models.PositiveIntegerField(default=0, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def country(self) -> str:
        return self.locale.rpartition("-")[2]

    @property
    def language(self) -> str:
        """That of a signer for whom none is given."""
        return primary(self.locale)

    @property
    def paper(self) -> str:
        """As Typst names it."""
        return "us-letter" if self.country in ("US", "CA", "MX") else "a4"


class Signer(Searchable):
    """A person, known by the partner's own id, so that their voice is recognised when they return."""

    external_id = models.CharField("partner's id", max_length=200)
    name = models.CharField(max_length=200)
    folded_name = FoldedField(default="", editable=False)
    phone = models.CharField(max_length=20, blank=True)
    email = models.EmailField(blank=True)
    language = models.CharField(max_length=20, default="en")
    is_test = models.BooleanField(default=False)
    corrected_at = models.DateTimeField(null=True, blank=True)  # when the phone or email last changed
    erased_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            # The flag comes last: Django asks for `NOT is_test`, with which SQLite cannot enter an index.
            models.UniqueConstraint(
                fields=["organisation", "external_id", "is_test"], name="one_signer_per_id"
            )
        ]

    def __str__(self) -> str:
        return self.name
