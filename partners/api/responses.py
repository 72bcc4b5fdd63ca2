"""Documents and signatures, as partners get them."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from ninja import Field, Schema

from partners.drafts import STATEMENT
from partners.models import Channel, MessageState, Purpose
from partners.scopes import Scope
from signatures import access_codes, links
from signatures.models import (
    Document,
    DocumentState,
    EvidenceKind,
    Manner,
    ReviewState,
    Signature,
    SignatureState,
    Speaker,
    VoiceCheck,
)

CONSENTS = {"recording": True, "signing": True, "voiceprint": True}


class SignerOut(Schema):
    id: UUID
    external_id: str = Field(examples=["tenant-17"])
    name: str = Field(examples=["Sample Signer"])
    phone: str | None = Field(examples=["+12025550143"])
    email: str | None = Field(examples=["signer@example.org"])
    language: str = Field(examples=["en"])


class MessageOut(Schema):
    id: UUID
    purpose: Purpose
    channel: Channel
    state: MessageState
    problem: str = Field(description="Why it failed, or why it is waiting to be tried again.", examples=[""])
    created_at: datetime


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
    statement: str = Field(examples=[STATEMENT])
    spoken_form: str = Field(
        description="The statement as Sayso expects to hear it, with its terms in brackets."
    )
    require_passphrase: bool = Field(validation_alias="needs_passphrase")
    repeat_after_me: bool = Field(validation_alias="by_repetition")
    access_code: str | None = Field(
        description="Null once it can no longer sign, and for a key without `documents:write`.",
        examples=["4821 0937 5562"],
    )
    link: str | None = Field(description="The signer's own page. Null for a key without `documents:write`.")
    number_to_call: str | None = Field(examples=["+12025550100"])
    messages: list[MessageOut] = Field(description="Emails and texts to the signer, oldest first.")
    cooling_off_until: datetime | None
    signed_at: datetime | None
    manner: Manner | None = Field(description="How it was signed.")
    speaker: Speaker | None = Field(description="Who spoke.")
    consents: dict[str, bool] | None = Field(description="As given in the signing call.", examples=[CONSENTS])
    voice_check: VoiceCheckOut | None
    review: ReviewOut
    stands: bool = Field(description="Signed, and either checked without a flag or confirmed by an auditor.")
    supersedes_id: UUID | None = Field(description="The rejected signature that this one replaces.")

    @staticmethod
    def resolve_signer(signature: Signature) -> dict[str, Any]:
        signer = signature.signer
        contact = {"phone": signer.phone or None, "email": signer.email or None}
        return vars(signer) | contact | {"name": signature.signer_name}

    @staticmethod
    def resolve_access_code(signature: Signature, context: dict[str, Any]) -> str | None:
        return access_codes.reveal(signature) if _may_invite(context) else None

    @staticmethod
    def resolve_link(signature: Signature, context: dict[str, Any]) -> str | None:
        return links.url_for(signature) if _may_invite(context) else None

    @staticmethod
    def resolve_manner(signature: Signature) -> str | None:
        return signature.manner or None

    @staticmethod
    def resolve_speaker(signature: Signature) -> str | None:
        return signature.signed_in.speaker if signature.signed_in else None

    @staticmethod
    def resolve_consents(signature: Signature) -> dict[str, bool] | None:
        return signature.signed_in.consents if signature.signed_in else None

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


def _may_invite(context: dict[str, Any]) -> bool:
    """Whoever has a code or a link can sign with it, so a key that only reads is shown neither."""
    return Scope.WRITE_DOCUMENTS in context["request"].auth.scopes


class EvidenceOut(Schema):
    kind: EvidenceKind
    number: int = Field(description="Of an addendum, or of the bundle's edition.")
    sha256: str
    created_at: datetime


class DocumentOut(Schema):
    id: UUID
    external_id: str | None = Field(examples=["lease-204"])
    title: str = Field(examples=["Tenancy agreement"])
    sha256: str
    state: DocumentState
    is_test: bool
    metadata: dict[str, str] = Field(examples=[{"unit": "4B"}])
    template_id: UUID | None
    batch_id: UUID | None
    in_order: bool
    deliver_by: list[Channel]
    remind_every_days: int | None
    created_at: datetime
    expires_at: datetime
    finished_at: datetime | None
    signatures: list[SignatureOut]
    evidence: list[EvidenceOut] = Field(description="What can be fetched, once the document is completed.")

    @staticmethod
    def resolve_external_id(document: Document) -> str | None:
        return document.external_id or None
