from django.db import models
from django.utils.translation import gettext_lazy as _

from languages import primary
from signatures import scripts
from signatures.models.base import Owned


class SignatureState(models.TextChoices):
    WAITING = "waiting"  # for its turn
    PENDING = "pending"
    SIGNED = "signed"
    SUPERSEDED = "superseded"
    DECLINED = "declined"
    EXPIRED = "expired"
    VOIDED = "voided"


UNSIGNED = (SignatureState.WAITING, SignatureState.PENDING)


class Manner(models.TextChoices):
    """The way in which a signature was given."""

    READ = "read", _("Read the statement and repeated fresh digits or words")
    REPEATED = "repeated", _("Repeated the statement phrase by phrase; the recogniser checked the words")
    REPEATED_BY_SOUND = (
        "repeated_by_sound",
        _(
            "Repeated the statement phrase by phrase, and confirmed by key; each phrase was compared with "
            "the partner's recording by sound, and no words were recognised"
        ),
    )
    SCRIPTED = "scripted", _("Went through every step of the script, and repeated fresh digits or words")
    SENT_TO_AUDITOR = (
        "sent_to_auditor",
        _("Did not pass the word check, and sent the recording to an auditor"),
    )
    KEYPAD = "keypad", _("Assented by keypad, without speaking")
    UPLOADED = "uploaded", _("Signed in the partner's own recording; no fresh digits were asked")


class Speaker(models.TextChoices):
    SIGNER = "signer"
    INTERPRETER = "interpreter"
    RELAY_OPERATOR = "relay_operator"
    REPRESENTATIVE = "representative"


class HearingOutcome(models.TextChoices):
    """What came of the second hearing, in which a recogniser is free to hear any word."""

    QUEUED = "queued"
    AGREES = "agrees"
    DIFFERS = "differs"  # a word that matters was changed, added or left out
    UNHEARD = "unheard"  # it could not be done


class VoiceCheck(models.TextChoices):
    QUEUED = "queued"
    REFERENCE = "reference", "Reference (no earlier voice to compare)"
    MATCH = "match"
    MISMATCH = "mismatch"
    INCONCLUSIVE = "inconclusive"
    OPTED_OUT = "opted_out"
    NOT_USED = "not_used", "Not used (the organisation keeps no voiceprints)"


class ReviewState(models.TextChoices):
    NONE_NEEDED = "none_needed"
    FLAGGED = "flagged"
    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"  # the auditor could not tell, and accuses nobody
    REJECTED = "rejected"  # the voice was someone else's

    @property
    def published(self) -> "ReviewState":
        """Partners are told `rejected` of both refusals, with `fraud` beside it to tell them apart."""
        return ReviewState.REJECTED if self == ReviewState.UNCONFIRMED else self


NOT_ACCEPTED = (ReviewState.UNCONFIRMED, ReviewState.REJECTED)


class Signature(Owned):
    """One signer's part in one document. Signing, each check and review are separate facts."""

    document = models.ForeignKey("Document", models.PROTECT, related_name="signatures")
    signer = models.ForeignKey("Signer", models.PROTECT, related_name="signatures")
    signer_name = models.CharField(max_length=200)  # as it was for this document
    position = models.PositiveSmallIntegerField(default=0)
    statement = models.TextField()  # or a script's texts, one to a line
    spoken_form = models.TextField()
    script = models.JSONField(default=list, blank=True)  # read it through `steps`
    locale = models.CharField(max_length=10)  # in which the statement is written
    by_repetition = models.BooleanField(default=False)  # the statement is played, phrase by phrase
    needs_passphrase = models.BooleanField(default=False)
    needs_callback = models.BooleanField(default=False)  # only a call to the number on file can sign
    # Where in the PDF it shows: see `signatures.places`.
    signature_field = models.JSONField(null=True, blank=True)
    date_field = models.JSONField(null=True, blank=True)
    answer_fields = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=20, choices=SignatureState, default=SignatureState.PENDING)
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="successor")

    code_digest = models.CharField(max_length=64, unique=True)
    encrypted_code = models.BinaryField(default=b"")
    failed_readings = models.PositiveSmallIntegerField(default=0)
    failed_digits = models.PositiveSmallIntegerField(default=0)
    wrong_secrets = models.PositiveSmallIntegerField(default=0)
    cooling_off_until = models.DateTimeField(null=True, blank=True)

    signed_at = models.DateTimeField(null=True, blank=True)
    signed_in = models.OneToOneField("Call", models.PROTECT, null=True, blank=True, related_name="+")
    manner = models.CharField(max_length=20, choices=Manner, blank=True)
    # The speech that the voice check measures.
    reading = models.OneToOneField("Attempt", models.PROTECT, null=True, blank=True, related_name="+")
    answers = models.JSONField(default=dict, blank=True)  # by the id of each question that has one

    # Empty until signed, and for good if no words were checked or a version without it took the signature.
    second_hearing = models.CharField(max_length=20, choices=HearingOutcome, blank=True)
    voice_check = models.CharField(max_length=20, choices=VoiceCheck, blank=True)  # empty until signed
    voice_details = models.JSONField(default=dict, blank=True)
    review = models.CharField(max_length=20, choices=ReviewState, default=ReviewState.NONE_NEEDED)
    flag_reasons = models.JSONField(default=list, blank=True)
    flagged_at = models.DateTimeField(null=True, blank=True)
    sampled = models.BooleanField(default=False)  # a match that chance alone sent to review

    class Meta:
        ordering = ["position", "created_at"]
        indexes = [
            models.Index(fields=["organisation", "review", "flagged_at"]),
            models.Index(fields=["organisation", "-created_at", "-id"]),
        ]

    def __str__(self) -> str:
        return f"{self.signer_name}: {self.document}"

    @property
    def by_sound(self) -> bool:
        """Whether the repeated phrases are only compared with their recordings, and not recognised."""
        return self.by_repetition and primary(self.locale) != primary(self.signer.language)

    @property
    def steps(self) -> scripts.Script:
        return scripts.from_json(self.script) or scripts.of_statement(self.statement, self.spoken_form)

    @steps.setter
    def steps(self, script: scripts.Script) -> None:
        self.statement, self.spoken_form = scripts.text_of(script), scripts.spoken_form_of(script)
        self.script = scripts.to_json(script)

    @property
    def has_script(self) -> bool:
        """Whether there is more to it than a statement to read."""
        return bool(self.script)

    @property
    def stands(self) -> bool:
        checked = self.voice_check not in ("", VoiceCheck.QUEUED)  # it is the last check to finish
        cleared = self.review in (ReviewState.NONE_NEEDED, ReviewState.CONFIRMED)
        return self.state == SignatureState.SIGNED and checked and cleared


class Review(Owned):
    """An auditor's decision. A later one corrects it, and both are kept."""

    signature = models.ForeignKey(Signature, models.PROTECT, related_name="reviews")
    auditor = models.CharField(max_length=150)
    decision = models.CharField(max_length=20, choices=ReviewState)
    # The signer's reference, where the auditor found that it, and not this signature, was the impostor's.
    overruled = models.ForeignKey(Signature, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.TextField()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.get_decision_display()} by {self.auditor}"
