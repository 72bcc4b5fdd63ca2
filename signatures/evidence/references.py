"""The earlier signatures with which a voice was compared. They are other documents' evidence."""

import io
import json
import zipfile
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from signatures.errors import ConflictError
from signatures.evidence.downloads import Download
from signatures.filenames import download_name
from signatures.models import EventKind, Signature
from signatures.storage import files
from signatures.trail import audit


def references_of(signature: Signature) -> list[Signature]:
    """Oldest first. One whose recording has been deleted has no `reading`."""
    compared = Signature.objects.filter(pk__in=signature.voice_details.get("compared_with", ()))
    return list(compared.select_related("reading__recording").order_by("signed_at"))


def described(reference: Signature) -> dict[str, Any]:
    return {
        "signature": reference.pk,
        "document": reference.document_id,
        "signed_at": reference.signed_at,
        "sha256": reference.reading.recording.sha256 if reference.reading else None,
    }


def fetch(signature: Signature, *, by: str) -> Download:
    """Their recordings and a list of them, as a ZIP. Each one's own audit trail records the fetch."""
    if not (references := references_of(signature)):
        raise ConflictError("This signature's voice was compared with no earlier signature.")
    packed, listed = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, reference in enumerate(references, 1):
            name = None
            if reference.reading:
                name, recording = f"reference-{number}.wav", reference.reading.recording
                archive.writestr(name, files.read(recording))
                audit.record(EventKind.FILE_FETCHED, reference, sha256=recording.sha256, by=by)
            listed.append(described(reference) | {"recording": name})
        archive.writestr("references.json", json.dumps(listed, cls=DjangoJSONEncoder, indent=1))
    audit.record(EventKind.FILE_FETCHED, signature, file="references.zip", by=by)
    name = download_name(signature.document.title, signature.pk, "references.zip")
    return Download(packed.getvalue(), "application/zip", name)
