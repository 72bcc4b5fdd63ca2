"""Ringing a signer, and taking over a call from an agent."""

import math
from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, Schema, Status

from partners.api.access import PartnerRequest, actor, own
from partners.api.problems import problem
from partners.api.routing import PartnerRouter
from partners.documents.drafts import Draft, ExternalId, Phone
from partners.models import Scope
from signatures.models import Signature
from telephony import handover
from telephony.call_me.limits import CannotRingError
from telephony.call_me.requests import request_call
from telephony.models import CallRequest, RequestState

router = PartnerRouter("Reaching signers", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)


class CallRequestOut(Schema):
    id: UUID
    created_at: datetime
    number: str = Field(examples=["+12025550143"])
    state: RequestState
    detail: str = Field(description="Why the call failed or was cancelled.")
    call_outcome: str | None = Field(description="How an answered call ended.", examples=["signed"])

    @staticmethod
    def resolve_call_outcome(request: CallRequest) -> str | None:
        return (request.call and request.call.outcome) or None


class HandoverIn(Draft):
    agent_id: ExternalId = Field(
        description="Your own id for them. The evidence gives it.", examples=["desk-12"]
    )
    hand_back_to: Phone | None = Field(
        None, description="The number to put the caller through to at the end."
    )


class HandoverOut(Schema):
    dial_string: str | None = Field(
        description="Each comma is a pause. Null if the server has no number.",
        examples=["+12025550100,,482109375562"],
    )
    sip_extension: str = Field(description="For a transfer within Asterisk.", examples=["*482109375562"])
    expires_at: datetime = Field(description="A later call is not taken for this agent's.")


@router.post("/signatures/{signature_id}/calls", response={202: CallRequestOut})
def call_signer(request: PartnerRequest, signature_id: UUID) -> Status[CallRequest] | HttpResponse:
    """Ring the signer's number on file, now. A test document rings nobody."""
    signature = own(request, Signature.objects.all(), signature_id)
    try:
        return Status(202, request_call(signature.pk, by=actor(request)))
    except CannotRingError as error:
        if error.retry_after is None:
            raise
        response = problem(429, str(error))
        response["Retry-After"] = math.ceil(error.retry_after.total_seconds())
        return response


@router.get("/signatures/{signature_id}/calls", response=list[CallRequestOut])
def list_calls_to_signer(request: PartnerRequest, signature_id: UUID) -> list[CallRequest]:
    """The latest hundred requests to ring the signer, newest first, and what came of each."""
    signature = own(request, Signature.objects.all(), signature_id)
    return list(signature.call_requests.select_related("call").reverse()[:100])


@router.post("/signatures/{signature_id}/handover", response=HandoverOut)
def hand_over_call(request: PartnerRequest, signature_id: UUID, details: HandoverIn) -> handover.Handover:
    """Say that an agent is about to transfer or conference the signer to Sayso, and get what to dial."""
    signature = own(request, Signature.objects.all(), signature_id)
    return handover.hand_over(
        signature.pk, agent_id=details.agent_id, hand_back_to=details.hand_back_to or "", by=actor(request)
    )
