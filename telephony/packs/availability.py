"""The languages in which an organisation's calls can be held: Sayso's own, and those of its packs."""

from collections import Counter
from functools import cached_property
from uuid import UUID

from django.db.models import Count

import languages
from signatures.errors import InvalidError
from signatures.models import Signature
from signatures.models.signatures import UNSIGNED
from telephony.models import PromptPack
from telephony.models.packs import nearest
from verification.voice_requests import requests


class CallLanguages:
    def __init__(self, organisation_id: UUID) -> None:
        self._organisation_id = organisation_id

    @cached_property
    def _packs(self) -> list[PromptPack]:
        return list(PromptPack.objects.of(self._organisation_id))

    @property
    def tags(self) -> list[str]:
        return sorted({*languages.spoken(), *(pack.language for pack in self._packs)})

    def include(self, tag: str) -> bool:
        return bool(languages.find(tag) or nearest(self._packs, tag))

    def require(self, tag: str, field: str) -> None:
        """Nobody is asked for consent in a language other than their own."""
        if not self.include(tag):
            raise InvalidError(field, self._lacking(tag))

    def warnings(self, tag: str) -> list[str]:
        """What the sender must know about the calls of a signer who is already on file."""
        if not self.include(tag):
            return [f"The signer cannot sign by voice. {self._lacking(tag)}"]
        if not languages.find(tag) and (pack := nearest(self._packs, tag)) and pack.prompts_in_english:
            return [f"The pack for “{pack}” is incomplete: {pack.prompts_in_english} prompts are in English."]
        return []

    def awaited(self) -> Counter[str]:
        """For each language that cannot be spoken, how many signatures and voice requests are open in it."""
        unsigned = Signature.objects.of(self._organisation_id).filter(state__in=UNSIGNED)
        asked = requests.open_requests().filter(organisation=self._organisation_id)
        counts: Counter[str] = Counter()
        for rows, field in ((unsigned, "signer__language"), (asked, "language")):
            counts.update(dict(rows.order_by().values_list(field).annotate(Count("pk"))))
        return Counter({tag: count for tag, count in counts.items() if not self.include(tag)})

    def _lacking(self, tag: str) -> str:
        return (
            f"Sayso cannot speak “{tag}”. It speaks {', '.join(self.tags)}. "
            "Give the signer one of those, or add a pack of recordings for theirs."
        )
