from django.db import models

from signatures.models.base import Owned, Row


class Seal(Row):
    """A seal's certificate. It is kept for good, so that old evidence can be checked."""

    fingerprint = models.CharField("SHA-256", max_length=64, unique=True)
    certificate = models.TextField()  # PEM
    encrypted_key = models.BinaryField(default=b"")  # empty for an operator's own seal, and once replaced
    # Whose name it bears, if it is one more certificate for the key of a generated seal.
    organisation = models.ForeignKey("Organisation", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Seal {self.fingerprint[:16]}"


class EvidenceKind(models.TextChoices):
    SEALED_PDF = "sealed_pdf", "Sealed PDF"
    CERTIFICATE = "certificate"
    BUNDLE = "bundle"
    ADDENDUM = "addendum"


class EvidenceFile(Owned):
    """A file made from a completed document. Each addendum also brings a new edition of the bundle."""

    document = models.ForeignKey("Document", models.PROTECT, related_name="evidence")
    kind = models.CharField(max_length=20, choices=EvidenceKind)
    number = models.PositiveSmallIntegerField(default=1)
    file = models.CharField(max_length=100)
    sha256 = models.CharField("SHA-256", max_length=64)
    has_certificate = models.BooleanField(default=False)  # a sealed PDF that ends with its certificate
    finding = models.OneToOneField(
        "AuditEvent", models.PROTECT, null=True, blank=True, related_name="addendum"
    )

    class Meta:
        ordering = ["number", "created_at"]
        constraints = [models.UniqueConstraint(fields=["document", "kind", "number"], name="sealed_once")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.number}"
