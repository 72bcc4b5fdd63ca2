from uuid import UUID

from pydantic import Field

from partners.api.access import PartnerRequest, actor, own_signer
from partners.api.responses import SignerOut
from partners.api.routes.signatures import CorrectionIn
from partners.api.routing import PartnerRouter
from partners.api.serializers import Shown
from partners.models import Scope
from signatures.services import signers

router = PartnerRouter("Signers", reads=Scope.READ_DOCUMENTS, writes=Scope.WRITE_DOCUMENTS)


class CorrectedOut(SignerOut):
    documents_with_old_name: list[UUID] = Field(
        description="Unsigned documents whose wording or form keeps the old name. Void them, and send anew."
    )


@router.post("/signers/{path:external_id}/correct", response=CorrectedOut)
def correct_person(request: PartnerRequest, external_id: str, details: CorrectionIn) -> Shown:
    """Correct a signer's details, whether or not they have anything to sign. Nothing else changes a name.

    A change of phone, email or statement replaces their codes and links, and sends them the new ones.
    """
    signer = own_signer(request, external_id)
    outdated = signers.correct(signer.pk, by=actor(request), **details.model_dump())
    signer.refresh_from_db()
    return vars(signer) | {
        "phone": signer.phone or None,
        "email": signer.email or None,
        "documents_with_old_name": [document.pk for document in outdated],
    }
