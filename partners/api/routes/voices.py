from datetime import datetime, timedelta
from typing import Annotated, Any
from uuid import UUID

from django.db import transaction
from ninja import Field, Query, Schema, Status

from partners.api.access import PartnerRequest, actor, own, own_signer, visible
from partners.api.pagination import Page, PageQuery, page_of
from partners.api.problems import documented
from partners.api.responses import FRAUD, PublishedReview
from partners.api.routing import PartnerRouter, created
from partners.documents.drafts import Draft, ExternalId, Label, Language
from partners.models import Scope
from signatures import access_codes
from signatures.errors import InvalidError
from signatures.models import ReviewState, Signer
from signatures.services import signers
from telephony.packs.availability import CallLanguages
from verification.voice_requests import enrolments, requests
from verification.voice_requests.models import Enrolment, Kind, Purpose, Result, VoiceRequest

router = PartnerRouter("Voices", reads=Scope.VOICES, writes=Scope.VOICES)

REQUESTS = VoiceRequest.objects.select_related("signer")
ENROLMENTS = Enrolment.objects.filter(in_use=True).select_related("signer").defer("encrypted_print")

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{0,50}$", examples=["main"])]


class RequestIn(Draft):
    minutes: int = Field(60, ge=1, le=30 * 24 * 60, description="For how long the access code works.")


class EnrolmentIn(RequestIn):
    external_id: ExternalId = Field(examples=["tenant-17"])
    signer_name: Label = Field(examples=["Sample Signer"])
    language: Language | None = Field(None, description="Of the call, and of any words that they are dealt.")
    kind: Kind
    name: Name = Field("", description="Tells a signer's passphrases apart. Never send the phrase itself.")
    replace: bool = Field(False, description="Needed to enrol again what the signer has already enrolled.")


class CheckIn(RequestIn):
    external_id: ExternalId = Field(examples=["tenant-17"])
    kind: Kind
    name: Name = Field("", description="The one passphrase that will do. Without it, any of theirs will.")


class IdentificationIn(RequestIn):
    language: Language = Field("en", description="Of the call's prompts.")


class VoiceRequestOut(Schema):
    id: UUID
    purpose: Purpose
    kind: Kind
    name: str = Field(examples=["main"])
    external_id: str | None = Field(
        description="The signer's. In an identification, null unless someone was found.",
        examples=["tenant-17"],
    )
    access_code: str | None = Field(
        description="Null once the request has ended.", examples=["1234 5678 9012"]
    )
    result: Result
    fraud: bool = Field(description=FRAUD)
    review: PublishedReview = Field(
        description="An inconclusive check is `flagged` until an auditor decides."
    )
    tries: int
    is_test: bool
    created_at: datetime
    expires_at: datetime
    finished_at: datetime | None

    @staticmethod
    def resolve_external_id(request: VoiceRequest) -> str | None:
        return request.signer.external_id if request.signer else None

    @staticmethod
    def resolve_review(request: VoiceRequest) -> str:
        return ReviewState(request.review).published.value

    @staticmethod
    def resolve_fraud(request: VoiceRequest) -> bool:
        return request.review == ReviewState.REJECTED

    @staticmethod
    def resolve_access_code(request: VoiceRequest) -> str | None:
        return access_codes.reveal(request)


class EnrolmentOut(Schema):
    id: UUID
    external_id: str = Field(examples=["tenant-17"])
    kind: Kind
    name: str = Field(examples=["main"])
    language: str = Field(examples=["en"])
    locked: bool = Field(description="After six failed tries in a row.")
    created_at: datetime
    last_used_at: datetime

    @staticmethod
    def resolve_external_id(enrolment: Enrolment) -> str:
        return enrolment.signer.external_id


class EnrolmentQuery(PageQuery):
    external_id: ExternalId | None = Field(None, description="Only this signer's.")


@router.post("/voice-requests/enrolments", response={201: VoiceRequestOut})
def request_enrolment(request: PartnerRequest, details: EnrolmentIn) -> Status[VoiceRequest]:
    """Whoever keys the access code is enrolled as this signer, so identify the person first."""
    key = request.auth
    contact = signers.Contact(details.external_id, details.signer_name, language=details.language or "")
    with transaction.atomic():
        try:
            [signer] = signers.remember(key.organisation, [contact], by=actor(request), is_test=key.is_test)
        except InvalidError:  # it gives the name on file, which this key may have no right to read
            raise InvalidError("signer_name", "A signer with another name has this id.") from None
        return _create(request, details, Purpose.ENROL, replaces=details.replace, **_about(signer, details))


@router.post("/voice-requests/checks", response={201: VoiceRequestOut}, openapi_extra=documented(404))
def request_check(request: PartnerRequest, details: CheckIn) -> Status[VoiceRequest]:
    """Only the result `match`, or the review `confirmed`, says that the caller is this signer."""
    return _create(
        request, details, Purpose.CHECK, **_about(own_signer(request, details.external_id), details)
    )


@router.post("/voice-requests/identifications", response={201: VoiceRequestOut})
def request_identification(request: PartnerRequest, details: IdentificationIn) -> Status[VoiceRequest]:
    """The caller says a passphrase. The result is `identified`, with their id, or `nobody`."""
    return _create(request, details, Purpose.IDENTIFY, kind=Kind.PASSPHRASE, language=details.language)


@router.get("/voice-requests", response=Page[VoiceRequestOut])
def list_voice_requests(request: PartnerRequest, query: Query[PageQuery]) -> dict[str, object]:
    return page_of(visible(request, REQUESTS), query)


@router.get("/voice-requests/{uuid:request_id}", response=VoiceRequestOut)
def read_voice_request(request: PartnerRequest, request_id: UUID) -> VoiceRequest:
    return own(request, REQUESTS, request_id)


@router.post("/voice-requests/{uuid:request_id}/cancel", response=VoiceRequestOut)
def cancel_voice_request(request: PartnerRequest, request_id: UUID) -> VoiceRequest:
    requests.cancel(own(request, REQUESTS, request_id).pk, by=actor(request))
    return own(request, REQUESTS, request_id)


@router.get("/enrolments", response=Page[EnrolmentOut])
def list_enrolments(request: PartnerRequest, query: Query[EnrolmentQuery]) -> dict[str, object]:
    rows = visible(request, ENROLMENTS)
    return page_of(rows.filter(signer__external_id=query.external_id) if query.external_id else rows, query)


@router.post("/enrolments/{enrolment_id}/unlock", response=EnrolmentOut)
def unlock_enrolment(request: PartnerRequest, enrolment_id: UUID) -> Enrolment:
    """Forget the failed tries. Make sure first that they were the signer's own."""
    enrolments.unlock(enrolment := own(request, ENROLMENTS, enrolment_id), by=actor(request))
    return enrolment


@router.delete("/enrolments/{enrolment_id}", response={204: None})
def delete_enrolment(request: PartnerRequest, enrolment_id: UUID) -> None:
    """For a passphrase that was forgotten or overheard. Then request a new enrolment."""
    enrolments.delete(own(request, ENROLMENTS, enrolment_id), by=actor(request))


def _about(signer: Signer, details: EnrolmentIn | CheckIn) -> dict[str, Any]:
    return {"signer": signer, "language": signer.language, "kind": details.kind, "name": details.name}


def _create(
    request: PartnerRequest, details: RequestIn, purpose: Purpose, **facts: Any
) -> Status[VoiceRequest]:
    def make(new_id: UUID) -> None:
        key = request.auth
        CallLanguages(key.organisation_id).require(facts["language"], "language")
        row = VoiceRequest(
            id=new_id, organisation=key.organisation, is_test=key.is_test, purpose=purpose, **facts
        )
        requests.create(row, life=timedelta(minutes=details.minutes), by=actor(request))

    return created(request, REQUESTS, make)
