# ruff: noqa: F401 (this module only gathers the names)
from signatures.models.audit import AuditEvent, EventKind
from signatures.models.calls import Attempt, Call, CompletedStep, Recording, Step
from signatures.models.cases import Case, Finding, Proposal
from signatures.models.documents import Document, DocumentState
from signatures.models.evidence import EvidenceFile, EvidenceKind, Seal
from signatures.models.jobs import Job, JobState
from signatures.models.organisations import Organisation, Signer
from signatures.models.phrases import Phrase
from signatures.models.privacy import DiscardedFile, Hold, PendingErasure, Retention, Withdrawal
from signatures.models.secrets import StoredSecret
from signatures.models.signatures import (
    HearingOutcome,
    Manner,
    Review,
    ReviewState,
    Signature,
    SignatureState,
    Speaker,
    VoiceCheck,
)
