"""Who is asking, and which rows are theirs."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model
from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from partners import keys
from partners.models import ApiKey
from signatures.models.base import OwnedQuerySet

Row = TypeVar("Row", bound=Model)


class KeyAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        return keys.find(token)


class PartnerRequest(HttpRequest):
    auth: ApiKey


def own(request: PartnerRequest, rows: OwnedQuerySet[Row], row_id: UUID) -> Row:
    """The row, if it is this partner's. Another organisation's looks just like one that does not exist."""
    if (row := rows.of(request.auth.organisation_id).filter(pk=row_id).first()) is None:
        raise Http404(f"There is no {rows.model._meta.verbose_name} with this id.")
    return row


def actor(request: PartnerRequest) -> str:
    return f"API key {request.auth}"
