"""Signing with a recording that the partner made."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from ninja import Field, File, Form, Schema, Status, UploadedFile

from compliance.engine.verdict import Reason
from compliance.interview.findings import StepOutcome
from languages.answers import Answer
from partners.api.access import PartnerRequest, actor, own
from partners.api.files import contents
from partners.api.responses import MATCHED
from partners.api.routing import PartnerRouter
from partners.documents.drafts import Draft, ExternalId, Moment, Text
from partners.models import Scope
from signatures.errors import InvalidError
from signatures.models import Signature, Speaker
from speech.audio import TooLongError
from telephony.models import LongUpload, UploadState
from telephony.upload import long_files
from telephony.upload.channels import Channel
from telephony.upload.results import EXPLANATIONS
from telephony.upload.signing import Upload, sign_by_upload
from telephony.upload.word_check import MAX_SECONDS

router = PartnerRouter("Uploads", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)

CLOCK_ERROR = timedelta(minutes=5)


class UploadIn(Draft):
    consent: Text = Field(
        min_length=1,
        max_length=2000,
        description="Your statement of how the signer agreed to the recording and to signing electronically.",
        examples=["The signer agreed to both at 00:12 of call 4471."],
    )
    voiceprint_consent: bool = Field(
        description="Without it, the voice is not checked and an auditor reviews."
    )
    channel: Channel | None = Field(None, description="The signer's, in a file of two channels.")
    speaker: Speaker = Speaker.SIGNER
    start: float = Field(
        0, ge=0, le=MAX_SECONDS, description="Seconds. What comes before is not heard or kept."
    )
    end: float | None = Field(None, gt=0, le=MAX_SECONDS, description="Seconds. Nor is what comes after.")
    recorded_at: Moment | None = Field(None, description="The certificate gives it as your word.")
    agent_id: ExternalId | None = Field(None, description="Your own id for whoever held the interview.")


class TurnOut(Schema):
    start: float = Field(description="Seconds into your file.")
    end: float


class AgentTurnOut(TurnOut):
    heard: str = Field(description="By the open recogniser.")


class SignerTurnOut(TurnOut):
    answer: Answer | None = Field(description="To a question of yes or no.")


class FoundStepOut(Schema):
    number: int = Field(description="From 1.")
    outcome: StepOutcome
    agent: AgentTurnOut | None
    signer: SignerTurnOut | None


class UploadOut(Schema):
    id: UUID | None = Field(None, description="Only a long file has one, by which to ask for its result.")
    created_at: datetime | None = None
    state: UploadState = UploadState.CHECKED
    signed: bool = False
    reason: Reason | Literal["not_read", "no_answer", "unclear_answer"] | None = Field(
        None, description="Null unless it was checked."
    )
    detail: str = Field("It is waiting to be checked.", examples=[EXPLANATIONS[Reason.ACCEPTED]])
    matched: str = Field("", description=MATCHED)
    missed_terms: list[str] = []
    seconds_lost: float = Field(0, description="About how much of the file could not be read.", examples=[0])
    steps: list[FoundStepOut] = []
    doubts: list[str] = Field([], description="If it signed, each of these sends it to an auditor.")


@router.post("/signatures/{signature_id}/recording", response={200: UploadOut, 202: UploadOut})
def upload_recording(
    request: PartnerRequest, signature_id: UUID, file: File[UploadedFile], details: Form[UploadIn]
) -> Status[dict[str, Any]]:
    """Sign with your own recording of a reading, or of a whole interview. A failed reading costs a try.

    A file of over five minutes or 50 MB is answered with 202, and `upload.finished` follows.
    """
    signature = own(request, Signature.objects.all(), signature_id)
    if details.end is not None and details.end <= details.start:
        raise InvalidError("end", "The end must come after the start.")
    if details.recorded_at and details.recorded_at > timezone.now() + CLOCK_ERROR:
        raise InvalidError("recorded_at", "This time is still to come.")
    upload = Upload(**details.model_dump(exclude_none=True), by=actor(request))
    data = contents(file, settings.SAYSO_MAX_RECORDING_BYTES)
    if len(data) <= settings.SAYSO_MAX_UPLOAD_BYTES:
        with suppress(TooLongError):
            return Status(200, sign_by_upload(signature, data, upload))
    return Status(202, _shown(long_files.queue(signature, data, upload)))


@router.get("/uploads/{upload_id}", response=UploadOut)
def get_upload(request: PartnerRequest, upload_id: UUID) -> dict[str, Any]:
    """What came of a recording that was answered with 202."""
    return _shown(own(request, LongUpload.objects.all(), upload_id))


def _shown(row: LongUpload) -> dict[str, Any]:
    return {"id": row.pk, "created_at": row.created_at, "state": row.state, **row.result}
