from typing import Annotated
from uuid import UUID

from ninja import Field, File, Schema, Status, UploadedFile

from partners.api.access import PartnerRequest, actor, own
from partners.api.files import JSON_DETAILS, contents
from partners.api.routing import PartnerRouter
from partners.documents.drafts import Draft, Text
from partners.models import Scope
from signatures.models import Phrase, Signature
from signatures.services import preconditions
from telephony import phrase_supply
from telephony.packs.availability import CallLanguages

router = PartnerRouter("Languages", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)

MAX_PHRASES = 30


class PhrasesIn(Draft):
    phrases: list[Annotated[Text, Field(min_length=1, max_length=500)]] = Field(
        min_length=1,
        max_length=MAX_PHRASES,
        description="The text of each file. Joined in order, they are the signer's statement.",
        examples=[["I have read the tenancy agreement,", "and I agree to pay the rent of $950 each month."]],
    )


class PhraseOut(Schema):
    number: int
    text: str = Field(examples=["I have read the tenancy agreement,"])
    sha256: str
    seconds: float


@router.get("/languages", response=list[str])
def list_languages(request: PartnerRequest) -> list[str]:
    """The languages that calls can be held in. Any other is refused."""
    return CallLanguages(request.auth.organisation_id).tags


@router.post(
    "/signatures/{signature_id}/phrases", response={201: list[PhraseOut]}, openapi_extra=JSON_DETAILS
)
def supply_phrases(
    request: PartnerRequest, signature_id: UUID, details: PhrasesIn, files: File[list[UploadedFile]]
) -> Status[list[Phrase]]:
    """Have the signer repeat the statement after these recordings, each of up to 10 seconds.

    A multipart form: a `files` part for each phrase, in order, and `details` as JSON.
    They can be replaced until the signer has repeated one.
    """
    signature = own(request, Signature.objects.all(), signature_id)
    recordings = [contents(file) for file in files]
    return Status(201, phrase_supply.supply(signature, details.phrases, recordings, by=actor(request)))


@router.get("/signatures/{signature_id}/phrases", response=list[PhraseOut])
def list_phrases(request: PartnerRequest, signature_id: UUID) -> list[Phrase]:
    return list(preconditions.phrases_of(own(request, Signature.objects.all(), signature_id)))
