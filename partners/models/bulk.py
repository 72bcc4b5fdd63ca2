from uuid import UUID

from django.db import models

from partners.documents import variables
from signatures import scripts
from signatures.errors import ConflictError
from signatures.models import Signer
from signatures.models.base import Owned
from signatures.storage import vault


class Template(Owned):
    """A PDF, a title and a script with {{variables}}. It never changes, so previews hold true."""

    name = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    statement = models.TextField()  # or a script's texts, one to a line
    script = models.JSONField(default=list, blank=True)  # read it through `steps`
    fields = models.JSONField(default=dict, blank=True)  # of the PDF, each with a text that has variables
    places = models.JSONField(default=list, blank=True)  # each signer's in turn: see `signatures.places`
    file = models.CharField(max_length=100)
    sha256 = models.CharField("SHA-256", max_length=64)
    is_test = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    @property
    def steps(self) -> scripts.Script:
        return scripts.from_json(self.script) or scripts.of_statement(self.statement)

    @property
    def secret_variables(self) -> list[str]:
        """Those that a `key` step asks for. Their values are hashed as soon as they arrive."""
        return variables.names_in(*(step.secret for step in self.steps))

    @property
    def variables(self) -> list[str]:
        return [
            *variables.names_in(self.title, self.statement),
            *self.secret_variables,
            *self.optional_variables,
        ]

    @property
    def optional_variables(self) -> list[str]:
        """Those that only fill fields, which may be left blank."""
        spoken = variables.names_in(self.title, self.statement)
        # Sorted, because PostgreSQL does not keep the order of a JSON object.
        return sorted(set(variables.names_in(*map(str, self.fields.values()))).difference(spoken))

    @classmethod
    def hold(cls, template_id: UUID) -> None:
        """Lock it until the transaction ends, so that using it and deleting it take turns."""
        if not cls.objects.select_for_update(no_key=True).filter(pk=template_id).values_list("pk"):
            raise ConflictError("The template has been deleted.")


class Wording(models.Model):
    """A document's title and texts as the pieces around {{name}}, so that a corrected name can go in."""

    document = models.OneToOneField("signatures.Document", models.PROTECT, primary_key=True, related_name="+")
    title = models.JSONField()
    texts = models.JSONField()  # of each step

    def __str__(self) -> str:
        return "…".join(self.title)


class BatchState(models.TextChoices):
    CHECKING = "checking"
    READY = "ready"  # every row has been checked, and nothing has been sent
    SENDING = "sending"
    SENT = "sent"
    CANCELLED = "cancelled"
    FAILED = "failed"  # a fault stopped it; starting it again goes on from there
    VOIDING = "voiding"
    VOIDED = "voided"  # as is each of its documents that was unfinished


ENDED = (BatchState.SENT, BatchState.CANCELLED, BatchState.VOIDING, BatchState.VOIDED)  # it sends no more


class Batch(Owned):
    """A sheet of signers for one template."""

    template = models.ForeignKey(Template, models.SET_NULL, null=True, related_name="batches")
    is_test = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=BatchState, default=BatchState.CHECKING)
    options = models.JSONField(default=dict)  # a drafts.Options, for each of its documents
    ignored_columns = models.JSONField(default=list)
    by = models.CharField(max_length=200)
    total = models.PositiveIntegerField()
    checked = models.PositiveIntegerField(default=0)
    invalid = models.PositiveIntegerField(default=0)
    sent = models.PositiveIntegerField(default=0)
    already_sent = models.PositiveIntegerField(default=0)
    new_addresses = models.PositiveIntegerField(default=0)
    voided = models.PositiveIntegerField(default=0)
    send_again = models.BooleanField(default=False)  # even the rows that were already sent
    void_reason = models.CharField(max_length=200, blank=True)
    last_line = models.PositiveIntegerField(default=0)  # how far checking, and then sending, has come

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch of {self.total:,}"

    @property
    def to_send(self) -> int:
        return self.total - self.invalid - self.already_sent


class BatchRow(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rows", db_index=False)
    line = models.PositiveIntegerField()  # the row's number, as a spreadsheet shows it
    encrypted_cells = models.BinaryField()  # emptied once the row is sent
    people = models.TextField(default="")  # until then, the mark of each signer whom it names
    errors = models.JSONField(default=list)
    is_valid = models.BooleanField(null=True)
    document = models.OneToOneField("signatures.Document", models.PROTECT, null=True, related_name="+")
    sent_as = models.ForeignKey("signatures.Document", models.PROTECT, null=True, related_name="+")  # earlier
    has_new_address = models.BooleanField(default=False)  # for a signer who is on file
    # Keyed digests, by which a later sheet's row is known for this one once the cells have gone.
    fingerprint = models.CharField(max_length=32, blank=True)
    addresses = models.CharField(max_length=32, blank=True)

    class Meta:
        ordering = ["line"]
        indexes = [
            models.Index(fields=["fingerprint"], condition=models.Q(document__isnull=False), name="sent_rows")
        ]
        constraints = [models.UniqueConstraint(fields=["batch", "line"], name="one_row_per_line")]

    def __str__(self) -> str:
        return f"Row {self.line}"

    @staticmethod
    def mark_of(owner: "Batch | Signer", external_id: str) -> str:
        """Lets erasure find a signer in cells that are encrypted, and that may be older than the signer."""
        return vault.keyed_digest(f"row {owner.organisation_id} {owner.is_test} {external_id}")[:24]
