"""Documents, signatures and their calls, as partners get them."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from partners.documents.drafts import STATEMENT, ChannelName
from partners.models import MessagePurpose, MessageState
from signatures.models import (
    DocumentState,
    EvidenceKind,
    HearingOutcome,
    Manner,
    SignatureState,
    Speaker,
    Step,
    VoiceCheck,
)
from signatures.reviews.later_findings import LaterFinding

CONSENTS = {"recording": True, "signing": True, "voiceprint": True}
FRAUD = "With `rejected`: true if the voice was someone else's, and false if the auditor could not tell."
MATCHED = (
    "What the word check matched while it listened only for the words asked. It is no transcript: a word "
    "here may not have been said."
)
PublishedReview = Literal["none_needed", "flagged", "confirmed", "rejected"]


class Out(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class SignerOut(Out):
    id: UUID
    external_id: str = Field(examples=["tenant-17"])
    name: str = Field(examples=["Sample Signer"])
    phone: str | None = Field(examples=["+12025550143"])
    email: str | None = Field(examples=["signer@example.org"])
    language: str = Field(examples=["en"])


class MessageOut(Out):
    id: UUID
    purpose: MessagePurpose
    channel: ChannelName
    address: str = Field(
        description="Where it went, or is to go. Empty if that was not recorded.",
        examples=["signer@example.org"],
    )
    state: MessageState
    problem: str = Field(description="Why it failed, or why it is waiting to be tried again.", examples=[""])
    created_at: datetime


class VoiceCheckOut(Out):
    outcome: VoiceCheck
    score: float | None = Field(None, description="A log-likelihood ratio: higher for the same voice.")
    threshold: float | None = None
    engine_version: str | None = None
    speaker_model: bool | None = Field(None, description="False when the check ran on MLLR alone.")


class DecisionOut(Out):
    decision: PublishedReview
    fraud: bool = Field(description=FRAUD)
    note: str
    created_at: datetime


class ReviewOut(Out):
    state: PublishedReview
    fraud: bool = Field(description=FRAUD)
    reasons: list[str] = Field(description="Why the signature was flagged.")
    decisions: list[DecisionOut]


class WarningOut(Out):
    field: str = Field(examples=["signers.0"])
    detail: str


class PlaceOut(Out):
    page: int = Field(examples=[3])
    box: list[float] = Field(
        description="Left, top, width and height, in points from the top left of the page as it is shown.",
        examples=[[60, 136, 270, 36]],
    )
    field: str = Field(description="Empty unless it is one of the PDF's own.", examples=["tenant_signature"])


class PlacesOut(Out):
    signature_field: PlaceOut | None
    date_field: PlaceOut | None
    answer_fields: dict[str, str] = Field(examples=[{}])


class SignatureOut(PlacesOut):
    id: UUID
    document_id: UUID
    signer: SignerOut
    state: SignatureState
    decline_reason: str | None = Field(description="If the signer declined, and said why.", examples=[None])
    statement: str = Field(description="Or a script's texts, one to a line.", examples=[STATEMENT])
    script: list[dict[str, str]] = Field(
        description="Its steps, without any secret. A statement is one `read` step.",
        examples=[[{"read": STATEMENT}]],
    )
    answers: dict[str, str] = Field(
        description="By each question's `id`. `yes` or `no` comes with signing, and any other answer with "
        "the second hearing.",
        examples=[{"email_notices": "yes"}],
    )
    spoken_form: str = Field(
        description="The statement as Sayso expects to hear it, with its terms in brackets."
    )
    require_passphrase: bool
    require_callback: bool
    repeat_after_me: bool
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
    second_hearing: HearingOutcome | None = Field(
        description="Whether an open recogniser heard the statement's words. Null if it has none to hear."
    )
    voice_check: VoiceCheckOut | None = Field(description="It stays `queued` until every check has finished.")
    review: ReviewOut
    stands: bool = Field(description="Signed, and either checked without a flag or confirmed by an auditor.")
    supersedes_id: UUID | None = Field(description="The rejected signature that this one replaces.")


class EvidenceOut(Out):
    kind: EvidenceKind
    number: int = Field(description="Of an addendum, or of the bundle's edition.")
    sha256: str
    created_at: datetime


class DocumentOut(Out):
    id: UUID
    external_id: str | None = Field(examples=["lease-204"])
    title: str = Field(examples=["Tenancy agreement"])
    sha256: str
    state: DocumentState
    reason: str | None = Field(
        description="Why it was declined or voided, in the signer's or the sender's words.", examples=[None]
    )
    later_finding: LaterFinding | None = Field(
        description="The gravest finding since it was sealed. Null while every sealed signature stands."
    )
    is_test: bool
    metadata: dict[str, str] = Field(examples=[{"unit": "4B"}])
    template_id: UUID | None
    batch_id: UUID | None
    in_order: bool
    deliver_by: list[ChannelName]
    remind_every_days: int | None
    created_at: datetime
    expires_at: datetime
    finished_at: datetime | None
    signatures: list[SignatureOut]
    warnings: list[WarningOut] = Field(
        description="What may go badly with a script or a language.", examples=[[]]
    )
    evidence: list[EvidenceOut] = Field(description="What can be fetched, once the document is completed.")


class WordOut(Out):
    text: str
    start: float
    end: float
    checked: bool = Field(description="False for a name whose pronunciation was a guess.")


class TermOut(Out):
    text: str
    heard: bool = Field(description="Whether the word check matched it.")


class DifferenceOut(Out):
    written: str = Field(description="Empty if something was added.", examples=["decline"])
    said: str = Field(description="Empty if it was left out, or unclear.", examples=["accept"])
    cause: str = Field(examples=['said "accept" for "decline"'])
    start: float = Field(description="Seconds into the attempt's recording.")
    end: float


class RecordingOut(Out):
    id: UUID
    sha256: str
    seconds: float


class AttemptOut(Out):
    id: UUID
    call_id: UUID
    created_at: datetime
    step: Step
    script_step: int | None = Field(description="The number of the script's step, from 1.")
    asked: str
    heard: str = Field(description="What the open recogniser heard. Empty unless `heard_by` names one.")
    heard_by: str | None = Field(description="Null unless the second hearing has heard this attempt.")
    differences: list[DifferenceOut] = Field(description="Where `heard` differs in a word that matters.")
    accepted: bool
    reason: str
    matched: str = Field(description=MATCHED)
    words: list[WordOut] = Field(description="Those of `matched`, with their times.")
    terms: list[TermOut]
    content_heard: int = Field(description="How many content words the word check matched.")
    content_total: int
    may_have_objected: bool = Field(
        description="A refusal, negation or remark was half heard. Unless the second hearing clears it, an "
        "auditor does."
    )
    recording: RecordingOut


class CallOut(Out):
    id: UUID
    route: str = Field(description="What carried the call.", examples=["twilio"])
    caller: str = Field(examples=["+12025550143"])
    attestation: str = Field(description="STIR/SHAKEN, as the carrier reported it.")
    from_signers_number: bool | None = Field(description="Null if the call or the signer had no number.")
    agent_id: str = Field(description="Yours, from a handover or an upload.", examples=[""])
    recorded_at: datetime | None = Field(description="Of an upload, as you gave it.")
    speaker: Speaker
    consents: dict[str, bool] = Field(examples=[CONSENTS])
    created_at: datetime
    ended_at: datetime | None
    outcome: str = Field(description="Empty until it has ended.", examples=["signed"])
    recording: RecordingOut | None = Field(description="The whole call, both sides, from the notice on.")


class SignatureDetailOut(SignatureOut):
    calls: list[CallOut]
    attempts: list[AttemptOut]
