"""Checking the whole record: every audit chain, every stored file and every bundle."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from cryptography import x509
from django.apps import apps

from signatures.evidence.bundles.verifying import UnsoundBundleError, verify
from signatures.models import Document, EvidenceFile, EvidenceKind, Organisation, Seal
from signatures.storage import files, stored_data, vault
from signatures.storage.large_tables import in_batches
from signatures.trail import audit
from signatures.trail.chain import BrokenChainError


@dataclass
class Inspection:
    checked: Counter[str] = field(default_factory=Counter)

    def faults(self) -> Iterator[str]:
        yield from self._chains()
        yield from self._files()

    def __str__(self) -> str:
        return "{:,} audit chains, {:,} files and {:,} bundles".format(
            *(self.checked[each] for each in ("chains", "files", "bundles"))
        )

    def _chains(self) -> Iterator[str]:
        for model in (Organisation, Document):
            for owner in in_batches(model.objects.all()):
                self.checked["chains"] += 1
                try:
                    audit.verify(owner)
                except BrokenChainError as error:
                    yield f"The audit chain of {model._meta.verbose_name} {owner.pk} is broken. {error}"

    def _files(self) -> Iterator[str]:
        pems = Seal.objects.values_list("certificate", flat=True)
        seals = [x509.load_pem_x509_certificate(pem.encode()) for pem in pems]
        for model in filter(stored_data.names_files, apps.get_models()):
            for row in in_batches(model._base_manager.exclude(file="")):
                self.checked["files"] += 1
                try:
                    data = files.read(row)
                    if isinstance(row, EvidenceFile) and row.kind == EvidenceKind.BUNDLE:
                        self.checked["bundles"] += 1
                        verify(io.BytesIO(data), seals)
                except FileNotFoundError:
                    yield f"The file of {model._meta.verbose_name} {row.pk} is missing."
                except (files.DamagedFileError, vault.MissingKeyError, UnsoundBundleError) as error:
                    yield f"The file of {model._meta.verbose_name} {row.pk} is unsound. {error}"
