"""A signature in detail: its calls, and what was said in them."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from partners.api.responses import CONSENTS, Out, SignatureOut
from signatures.models import Speaker, Step


class WordOut(Out):
    text: str
    start: float
    end: float
    checked: bool = Field(description="False for a name whose pronunciation was a guess.")


class TermOut(Out):
    text: str
    heard: bool


class RecordingOut(Out):
    id: UUID
    sha256: str
    seconds: float


class AttemptOut(Out):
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
    may_have_objected: bool = Field(
        description="A refusal, negation or remark was half heard. A signature that rests on it is reviewed."
    )
    recording: RecordingOut


class CallOut(Out):
    id: UUID
    route: str = Field(description="What carried the call.", examples=["twilio"])
    caller: str = Field(examples=["+12025550143"])
    attestation: str = Field(description="STIR/SHAKEN, as the carrier reported it.")
    speaker: Speaker
    consents: dict[str, bool] = Field(examples=[CONSENTS])
    created_at: datetime
    ended_at: datetime | None
    outcome: str = Field(description="Empty until it has ended.", examples=["signed"])
    recording: RecordingOut | None = Field(description="The whole call, both sides, from the notice on.")


class SignatureDetailOut(SignatureOut):
    calls: list[CallOut]
    attempts: list[AttemptOut]
