from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from partners.api.access import PartnerRequest, actor, own
from partners.api.downloads import download
from partners.api.problems import documented
from partners.api.responses import SignatureDetailOut
from signatures import audit, files
from signatures.models import EventKind, Recording, Signature

router = Router(tags=["Signatures"])


@router.get("/signatures/{signature_id}", response=SignatureDetailOut, openapi_extra=documented(404))
def read_signature(request: PartnerRequest, signature_id: UUID) -> Signature:
    """A signature with its attempts, its voice check and its review."""
    rows = Signature.objects.select_related("signer").prefetch_related("reviews", "attempts__recording")
    return own(request, rows, signature_id)


@router.get("/recordings/{recording_id}", openapi_extra=documented(404, download="audio/wav"))
def fetch_recording(request: PartnerRequest, recording_id: UUID) -> HttpResponse:
    """An attempt's audio, or a whole call's, as 8 kHz 16-bit WAV."""
    recording = own(request, Recording.objects.all(), recording_id)
    audit.record(EventKind.FILE_FETCHED, recording.signature, sha256=recording.sha256, by=actor(request))
    return download(files.read(recording), "audio/wav", f"{recording.pk}.wav")
