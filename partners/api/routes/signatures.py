from uuid import UUID

from django.http import HttpResponse
from ninja import Status
from ninja.errors import HttpError
from pydantic import Field

from partners.api import serializers
from partners.api.access import KeyAuth, PartnerRequest, actor, own
from partners.api.files import download
from partners.api.problems import documented
from partners.api.responses import MessageOut, SignatureDetailOut
from partners.api.routing import PartnerRouter
from partners.api.serializers import Shown
from partners.documents import simulation
from partners.documents.drafts import Draft, Email, Label, Language, Phone, Value
from partners.messages import letters, outbox
from partners.models import Message, Scope
from signatures.filenames import download_name
from signatures.models import Signature
from signatures.services import signers

router = PartnerRouter("Signatures", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)


@router.get("/signatures/{signature_id}", response=SignatureDetailOut)
def read_signature(request: PartnerRequest, signature_id: UUID) -> Shown:
    """A signature with its calls, its attempts, its voice check and its review."""
    return serializers.signature(request, _own(request, signature_id))


@router.post("/signatures/{signature_id}/remind", response={202: MessageOut})
def remind_signer(request: PartnerRequest, signature_id: UUID) -> Status[Message]:
    """At most once an hour."""
    return Status(202, outbox.remind(_own(request, signature_id).pk))


@router.post("/signatures/{signature_id}/code", response=SignatureDetailOut)
def replace_code(request: PartnerRequest, signature_id: UUID) -> Shown:
    """Give the signer a new code and link. The old ones stop working."""
    signers.replace_code(_own(request, signature_id).pk, by=actor(request))
    return read_signature(request, signature_id)


class CorrectionIn(Draft):
    name: Label | None = None
    phone: Phone | None = Field(None, description='"" removes the number.')
    email: Email | None = Field(None, description='"" removes the address.')
    language: Language | None = None


@router.patch("/signatures/{signature_id}/signer", response=SignatureDetailOut)
def correct_signer(request: PartnerRequest, signature_id: UUID, details: CorrectionIn) -> Shown:
    """Correct this person's details, in all that they have yet to sign.

    A change of phone, email or statement replaces their codes and links, and sends them the new ones.
    """
    signers.correct(_own(request, signature_id).signer_id, by=actor(request), **details.model_dump())
    return read_signature(request, signature_id)


@router.get(
    "/signatures/{signature_id}/letter.pdf",
    auth=KeyAuth(Scope.WRITE_DOCUMENTS),
    openapi_extra=documented(409, download="application/pdf"),
)
def fetch_letter(request: PartnerRequest, signature_id: UUID) -> HttpResponse:
    """A letter to print, with the statement, the number to ring and the code."""
    signature = _own(request, signature_id)
    pdf = letters.render([signature], by=actor(request))
    return download(pdf, "application/pdf", download_name(signature.signer_name, signature.pk, "letter.pdf"))


class SimulationIn(Draft):
    outcome: simulation.Outcome
    answers: dict[Label, Value] = Field(
        {},
        description="By the ids of a script's questions. A yes or no that is left out is yes.",
        examples=[{}],
    )


@router.post("/signatures/{signature_id}/simulate", response=SignatureDetailOut)
def simulate_outcome(request: PartnerRequest, signature_id: UUID, details: SimulationIn) -> Shown:
    """With a test key, make this happen to the signature. Webhooks and sealing follow as usual."""
    if not request.auth.is_test:
        raise HttpError(403, "Only a test key can simulate.")
    simulation.drive(_own(request, signature_id).pk, details.outcome, details.answers, by=actor(request))
    return read_signature(request, signature_id)


def _own(request: PartnerRequest, signature_id: UUID) -> Signature:
    return own(request, Signature.objects.all(), signature_id)
