"""What the record itself holds, in the order in which it can be removed."""

from typing import Any

from signatures.models import (
    Attempt,
    AuditEvent,
    Call,
    Case,
    CompletedStep,
    Document,
    EvidenceFile,
    Phrase,
    Proposal,
    Recording,
    Review,
    Signature,
)
from signatures.privacy.personal_data import PersonalData

GONE = "(deleted)"

_DIRECTLY = {"signer": "signer", "document": "document"}
_BY_SIGNATURE = {"signer": "signature__signer", "document": "signature__document"}


def _evidence(what: str, model: type, paths: dict[str, Any] = _BY_SIGNATURE, **options: Any) -> PersonalData:
    return PersonalData(what, model, is_evidence=True, **paths, **options)


PERSONAL_DATA = (
    _evidence("sealed files", EvidenceFile, {"document": "document"}),
    _evidence(
        "signatures",
        Signature,
        _DIRECTLY,
        exported=(
            *("id", "document_id", "document__title", "signer_name", "statement", "state", "signed_at"),
            *("manner", "second_hearing", "voice_check", "voice_details", "review", "flag_reasons"),
            "answers",
        ),
        blank={
            "signer_name": GONE,
            "statement": "",
            "spoken_form": "",
            "script": [],
            "answers": {},
            "reading": None,
            "voice_details": {},
            "flag_reasons": [],
        },
    ),
    _evidence(
        "reviews",
        Review,
        exported=("signature_id", "created_at", "decision", "note"),
        blank={"note": ""},
    ),
    # The finding and its note are exported with the audit details, once the case is decided.
    _evidence(
        "proposed decisions",
        Proposal,
        {"signer": "case__signer", "document": "case__signature__document"},
        exported=("case_id", "created_at"),
        exported_as={"signature_id": "case__signature"},
    ),
    _evidence(
        "cases waiting for an auditor",
        Case,
        {"signer": "signer", "document": "signature__document"},
        exported=("id", "signature_id", "created_at", "due_at"),
    ),
    _evidence(
        "transcripts",
        Attempt,
        exported=(
            "signature_id",
            "call_id",
            "recording_id",
            "created_at",
            "step",
            "asked",
            "words",
            "reason",
            "second_hearing",
        ),
    ),
    _evidence(
        "completed steps",
        CompletedStep,
        exported=("signature_id", "call_id", "created_at", "number", "answer", "by_key", "doubt"),
    ),
    _evidence(
        "calls",
        Call,
        exported=(
            *("id", "signature_id", "recording_id", "created_at", "ended_at", "route", "caller"),
            *("consents", "speaker", "outcome", "timeline"),
            *("attestation", "from_signers_number", "agent_id", "recorded_at"),
        ),
        blank={
            "caller": "",
            "guesser": "",
            "agent_id": "",
            "hand_back_to": "",
            "recording": None,
            "timeline": [],
        },
    ),
    _evidence("recordings", Recording, exported=("id", "signature_id", "created_at", "seconds", "sha256")),
    # A link hashes a salted digest of its details, so the chain still verifies without them.
    _evidence(
        "audit details",
        AuditEvent,
        {"signer": "signature__signer", "document": "document"},
        exported=("document_id", "at", "kind", "payload"),
        blank={"payload": None, "salt": ""},
    ),
    _evidence("played phrases", Phrase, _DIRECTLY, exported=("document_id", "number", "text")),
    _evidence(
        "documents",
        Document,
        {"document": "pk"},
        blank={"title": GONE, "file": "", "external_id": "", "metadata": {}},
    ),
)
