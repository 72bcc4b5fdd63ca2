"""Files that come in a form, beside JSON, and files that go out."""

from django.conf import settings
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from ninja import UploadedFile
from ninja.errors import HttpError

# Tells generated clients and the browsable docs that the form's `details` field is JSON.
JSON_DETAILS = {
    "requestBody": {
        "content": {"multipart/form-data": {"encoding": {"details": {"contentType": "application/json"}}}}
    }
}


def contents(file: UploadedFile, most: int | None = None) -> bytes:
    if (file.size or 0) > (most := most or settings.SAYSO_MAX_UPLOAD_BYTES):
        raise HttpError(413, f"The file is larger than {most >> 20} MB.")
    return file.read()


def download(data: bytes, content_type: str, filename: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(
        data, content_type, headers={"Content-Disposition": disposition, "Cache-Control": "no-store"}
    )
