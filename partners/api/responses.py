"""What partners get back."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from ninja import Field, Schema

from signatures import access_codes
from signatures.models import (
    DocumentState,
    ReviewState,
    Signature,
    SignatureState,
    Step,
    VoiceCheck,
)


class SignerOut(Schema):
    external_id: str
    name: str


class VoiceCheckOut(Schema):
    outcome: VoiceCheck
    score: float | None = Field(None, description="A log-likelihood ratio: higher for the same voice.")
    threshold: float | None = None
    engine_version: str | None = None
    speaker_model: bool | None = Field(None, description="False when the check ran on MLLR alone.")


class DecisionOut(Schema):
    decision: ReviewState
    note: str
    created_at: datetime


class ReviewOut(Schema):
    state: ReviewState
    reasons: list[str] = Field(description="Why the signature was flagged.")
    decisions: list[DecisionOut]


class SignatureOut(Schema):
    id: UUID
    document_id: UUID
    signer: SignerOut
    state: SignatureState
    statement: str
    spoken_form: str = Field(
        description="The statement as Sayso expects to hear it, with its terms in brackets."
    )
    access_code: str | None = Field(description="Give this to the signer. Null once it can no longer sign.")
    number_to_call: str | None
    cooling_off_until: datetime | None
    signed_at: datetime | None
    voice_check: VoiceCheckOut | None
    review: ReviewOut
    stands: bool = Field(description="Signed, and either checked without a flag or confirmed by an auditor.")
    supersedes_id: UUID | None = Field(description="The rejected signature that this one replaces.")

    @staticmethod
    def resolve_signer(signature: Signature) -> dict[str, str]:
        return {"external_id": signature.signer.external_id, "name": signature.signer_name}

    @staticmethod
    def resolve_access_code(signature: Signature) -> str | None:
        return access_codes.reveal(signature)

    @staticmethod
    def resolve_number_to_call(signature: Signature) -> str | None:
        return settings.SAYSO_PHONE_NUMBER or None

    @staticmethod
    def resolve_voice_check(signature: Signature) -> dict[str, Any] | None:
        return (
            {**signature.voice_details, "outcome": signature.voice_check} if signature.voice_check else None
        )

    @staticmethod
    def resolve_review(signature: Signature) -> dict[str, Any]:
        return {
            "state": signature.review,
            "reasons": signature.flag_reasons,
            "decisions": signature.reviews.all(),
        }


class DocumentOut(Schema):
    id: UUID
    title: str
    sha256: str
    state: DocumentState
    created_at: datetime
    expires_at: datetime
    finished_at: datetime | None
    signatures: list[SignatureOut]


class WordOut(Schema):
    text: str
    start: float
    end: float
    checked: bool = Field(description="False for a name whose pronunciation was a guess.")


class TermOut(Schema):
    text: str
    heard: bool


class RecordingOut(Schema):
    id: UUID
    sha256: str
    seconds: float


class AttemptOut(Schema):
    id: UUID
    call_id: UUID
    created_at: datetime
    step: Step
    asked: str
    heard: str
    accepted: bool
    reason: str
    words: list[WordOut]
    terms: list[TermOut]
    content_heard: int
    content_total: int
    recording: RecordingOut


class SignatureDetailOut(SignatureOut):
    attempts: list[AttemptOut]
