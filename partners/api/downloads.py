from django.http import HttpResponse
from django.utils.http import content_disposition_header


def download(data: bytes, content_type: str, filename: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(
        data, content_type, headers={"Content-Disposition": disposition, "Cache-Control": "no-store"}
    )
