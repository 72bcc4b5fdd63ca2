"""Writing the evidence bundle. docs/evidence.md describes its format."""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from signatures.evidence import manifest, verifier
from signatures.evidence.account import finding_in
from signatures.evidence.bundles.transcript import folder_of, summary_of
from signatures.evidence.seals import SealKey
from signatures.models import AuditEvent, Document
from signatures.storage import files
from signatures.storage.packing import HasFile, Repeat
from signatures.template_files import find_template
from signatures.trail.chain import Link


class Member(NamedTuple):
    data: bytes
    stored: HasFile | None = None  # where the same bytes are kept


def bundle(
    document: Document,
    pdfs: Mapping[str, Member],
    chain: Sequence[Link],
    *,
    findings: Sequence[AuditEvent],
    seal: SealKey,
    timestamp: Callable[[bytes], bytes] | None,
) -> tuple[bytes, list[Repeat]]:
    """The ZIP file, and the stretches of it that are stored already."""
    packed, listed, repeats = io.BytesIO(), {}, []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, data: bytes, stored: HasFile | None = None) -> None:
            archive.writestr(name, data, zipfile.ZIP_STORED if stored else None)
            listed[name] = {"sha256": hashlib.sha256(data).hexdigest(), "bytes": len(data)}
            if stored:
                repeats.append(Repeat(packed.tell() - len(data), packed.tell(), stored))

        for name, member in pdfs.items():
            add(name, *member)
        add(manifest.SEAL, seal.pem)
        add("README.txt", find_template("bundle-readme.txt").read_bytes())
        add(verifier.NAME, verifier.page())
        add(manifest.CHAIN, _json([asdict(link) for link in chain]))
        signatures = list(document.signatures.all())
        for number, signature in enumerate(signatures, 1):
            sounds, transcript = folder_of(signature, f"signature-{number}")
            for name, sound in sounds.items():
                add(name, files.read(sound), sound)
            add(f"signature-{number}/transcript.json", _json(transcript))

        sums = "".join(f"{each['sha256']}  {name}\n" for name, each in listed.items()).encode()
        add(manifest.SUMS, sums)
        if timestamp:
            add(manifest.TIMESTAMP, timestamp(sums))
        contents = _json(
            {
                "format": manifest.FORMAT,
                "made_at": timezone.now(),
                "is_test": document.is_test,
                "document": {
                    "id": document.pk,
                    "title": document.title,
                    "sender": document.organisation.name,
                    "external_id": document.external_id,
                    "metadata": document.metadata,
                },
                "signatures": [summary_of(each) for each in signatures],
                "addenda": [
                    {"signature": each.signature_id, "finding": finding_in(each), "at": each.at}
                    for each in findings
                ],
                "audit": {"events": len(chain), "last_digest": chain[-1].digest},
                "members": listed,
            }
        )
        archive.writestr(manifest.MANIFEST, contents)
        archive.writestr(manifest.SIGNATURE, seal.sign(contents))
    return packed.getvalue(), repeats


def _json(data: Any) -> bytes:
    return json.dumps(data, cls=DjangoJSONEncoder, indent=1).encode()
