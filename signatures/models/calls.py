from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from signatures.models.base import Owned, Row
from signatures.models.signatures import Speaker


class Call(Row):
    """One telephone call. It belongs to no organisation until the caller has keyed a code."""

    route = models.CharField(max_length=20)  # the transport that carried it
    carrier_id = models.CharField(max_length=64)
    caller = models.CharField(max_length=64, blank=True)  # outlasts the call only beside a signature
    dialled = models.CharField(max_length=64, blank=True)  # which of our numbers the caller rang
    attestation = models.CharField(max_length=64, blank=True)  # STIR/SHAKEN, as the carrier reported it
    from_signers_number = models.BooleanField(
        null=True, blank=True
    )  # as it was then; null if either is absent
    # The sender's word: whose call or interview it was, and when an upload was recorded.
    agent_id = models.CharField(max_length=200, blank=True)
    recorded_at = models.DateTimeField(null=True, blank=True)
    hand_back_to = models.CharField(max_length=20, blank=True)  # rung when the call ends
    wrong_codes = models.PositiveSmallIntegerField(default=0)
    guesser = models.CharField(max_length=64, blank=True)  # `caller`, hashed, while its wrong codes count
    signature = models.ForeignKey("Signature", models.PROTECT, null=True, blank=True, related_name="calls")
    code_digest = models.CharField(max_length=64, blank=True)  # of the code or link that the caller came with
    help_line = models.CharField(max_length=20, blank=True)  # what the help key rings
    consents = models.JSONField(default=dict, blank=True)
    passphrase_matched = models.BooleanField(default=False)
    speaker = models.CharField(max_length=20, choices=Speaker, default=Speaker.SIGNER)
    # The whole call from the notice on (caller left, Sayso right), and what happened when.
    recording = models.OneToOneField("Recording", models.PROTECT, null=True, blank=True, related_name="call")
    timeline = models.JSONField(default=list, blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    alive_at = models.DateTimeField(null=True, blank=True)  # when a process last said that it held the call
    ended_at = models.DateTimeField(null=True, blank=True)
    outcome = models.CharField(max_length=30, blank=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(fields=["route", "carrier_id"], name="one_call_per_carrier_id")
        ]
        indexes = [
            models.Index(fields=["guesser", "created_at"]),
            models.Index(fields=["ended_at", "created_at"]),  # those under way, and those lately ended
        ]

    def __str__(self) -> str:
        return f"{self.route} call {self.carrier_id}"

    @property
    def between_turns(self) -> list[tuple[float, float]]:
        """The start and end, in seconds, of each stretch of a script that held a sound and was no turn."""
        return [
            (each["at"], each["at"] + each["between_turns"])
            for each in self.timeline
            if "between_turns" in each
        ]


class Recording(Owned):
    signature = models.ForeignKey("Signature", models.PROTECT, related_name="recordings")
    file = models.CharField(max_length=100)
    sha256 = models.CharField("SHA-256", max_length=64)
    seconds = models.FloatField()

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s recording"


class Step(models.TextChoices):
    STATEMENT = "statement"
    TERM = "term", _("Missed term")
    DIGITS = "digits", _("Fresh digits")
    PHRASE = "phrase", _("Phrase, checked by the recogniser")
    PHRASE_BY_SOUND = "phrase_by_sound", _("Phrase, compared by sound")
    REPETITION = "repetition", _("All the phrases, joined")
    ANSWER = "answer", _("Yes or no")
    OPEN_ANSWER = "open_answer", _("Answer in the signer's words")
    POOLED = "pooled", _("All the signer's speech, joined")
    WORDS = "words", _("Fresh words, compared by sound")
    OWN_WORDS = "own_words", _("Fresh words, compared with the signer's enrolment")


READINGS = (Step.STATEMENT, Step.REPETITION)
PHRASES = (Step.PHRASE, Step.PHRASE_BY_SOUND)
ANSWERS = (Step.ANSWER, Step.OPEN_ANSWER)
FRESH = (Step.DIGITS, Step.WORDS, Step.OWN_WORDS)  # drawn during the call, so that no recording will do


class Doubt(models.TextChoices):
    """The reason of an attempt that lets the caller go on, and that an auditor must hear."""

    SOUND = "doubtful"
    VOICE = "voice_doubtful"


class Attempt(Owned):
    """One turn of the caller's speech, with the word check's verdict and any second hearing as plain data."""

    signature = models.ForeignKey("Signature", models.PROTECT, related_name="attempts")
    call = models.ForeignKey(Call, models.PROTECT, related_name="attempts")
    recording = models.OneToOneField(Recording, models.PROTECT, related_name="attempt")
    step = models.CharField(max_length=20, choices=Step)
    script_step = models.PositiveSmallIntegerField(null=True, blank=True)  # its number, if it was in one
    asked = models.TextField()
    accepted = models.BooleanField()
    reason = models.CharField(max_length=30)
    words = models.JSONField(default=list)
    terms = models.JSONField(default=list)
    content_heard = models.PositiveIntegerField(default=0)
    content_total = models.PositiveIntegerField(default=0)
    may_have_objected = models.BooleanField(default=False)
    second_hearing = models.JSONField(null=True, blank=True)  # a `hearings.HearingReport`

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.get_step_display()}: {self.reason}"

    @property
    def matched(self) -> str:
        """The word check listens only for what was asked, so these need not be the words that were said."""
        return " ".join(word["text"] for word in self.words)

    @property
    def heard(self) -> str:
        """By the open recogniser, and by nothing else."""
        return " ".join(word["text"] for word in self.second_hearing["words"]) if self.second_hearing else ""

    @property
    def heard_by(self) -> str | None:
        return self.second_hearing["recogniser"] if self.second_hearing else None

    @property
    def differences(self) -> list[dict[str, Any]]:
        return self.second_hearing["differences"] if self.second_hearing else []

    @property
    def causes(self) -> list[str]:
        return [difference["cause"] for difference in self.differences]


class CompletedStep(Owned):
    """A notice that was played to its end, or a question that was answered. A recital has only attempts."""

    signature = models.ForeignKey("Signature", models.PROTECT, related_name="completed_steps")
    call = models.ForeignKey(Call, models.PROTECT, related_name="completed_steps")
    number = models.PositiveSmallIntegerField()
    answer = models.CharField(max_length=3, blank=True)  # yes or no
    by_key = models.BooleanField(default=False)
    start = models.FloatField()  # seconds into the call's recording
    end = models.FloatField()
    doubt = models.TextField(blank=True)  # why an auditor must hear it

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Step {self.number} of {self.call}"
