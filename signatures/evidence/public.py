"""What anyone needs in order to check evidence. It takes no key."""

from uuid import UUID

from csp.decorators import csp_exempt
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_safe

from signatures.evidence import downloads, verifier
from signatures.models import Organisation


@require_safe
def seal_certificates(request: HttpRequest, organisation_id: UUID) -> HttpResponse:
    """As text, so that a browser shows the fingerprints. Nobody can list an operator's organisations."""
    organisation = get_object_or_404(Organisation, pk=organisation_id)
    return HttpResponse(downloads.seal_certificates(organisation), "text/plain")


@csp_exempt()
@require_safe
def verifier_page(request: HttpRequest) -> HttpResponse:
    policy = f"{verifier.policy()}; frame-ancestors 'none'"
    return HttpResponse(verifier.page(), headers={"Content-Security-Policy": policy})


urlpatterns = [
    path("seals/<uuid:organisation_id>.pem", seal_certificates),
    path(verifier.NAME, verifier_page),
]
