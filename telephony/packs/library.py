"""The packs that an organisation has, and which one a signer's call uses."""

import re
from dataclasses import asdict
from functools import cache, lru_cache
from uuid import UUID

from django.db import transaction
from django.db.models import F

from signatures import audit, files
from signatures.errors import InvalidError
from signatures.models import EventKind, Organisation
from speech import audio
from telephony import prompts
from telephony.models import PromptPack
from telephony.packs.folders import Entry, read_pack
from telephony.packs.pack import Pack

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}")


def add(
    organisation: Organisation, language: str, entries: list[Entry], *, english_prompts: bool, by: str
) -> PromptPack:
    """Raises PackError, which names every fault, unless the pack is fit for calls."""
    if not _TAG.fullmatch(language := language.lower()) or len(language) > 20:
        raise InvalidError("language", "Give a language tag, such as “ar” or “pt-BR”.")
    pack = read_pack(language, entries, english_prompts=english_prompts)
    with files.storing(pack.to_bytes(), folder="packs") as stored, transaction.atomic():
        Organisation.objects.filter(pk=organisation.pk).update(name=F("name"))  # two at once take turns
        earlier = PromptPack.objects.of(organisation.pk).filter(language=language)
        files.discard(earlier.values_list("file", flat=True))
        earlier.delete()
        facts = {
            "language": language,
            "words": len(pack.vocabulary),
            "voices": len(next(iter(pack.vocabulary.values()))),
            "prompts_in_english": len(prompts.TRANSLATED) - len(pack.prompts),
        }
        audit.record(EventKind.PACK_ADDED, organisation, **facts, sha256=stored.sha256, by=by)
        return PromptPack.objects.create(organisation=organisation, added_by=by, **facts, **asdict(stored))


@transaction.atomic
def remove(row: PromptPack, *, by: str) -> None:
    """Signers of this language hear English from now on. Their enrolled words keep their own prompts."""
    files.discard([row.file])
    audit.record(EventKind.PACK_REMOVED, row.organisation, language=row.language, by=by)
    row.delete()


def pack_for(organisation_id: UUID, language: str) -> Pack:
    """The pack for "pt-BR", or else for "pt", or else English."""
    row = _row_for(organisation_id, language)
    return _loaded(row.language, files.StoredFile(row.file, row.sha256)) if row else english()


@cache
def english() -> Pack:
    paths = sorted(
        (prompts.ENGLISH / "vocabulary").glob("*/*.wav"), key=lambda p: p.parent.name != prompts.VOICE
    )
    vocabulary = {
        word: [audio.load(path) for path in paths if path.stem == word] for word in prompts.VOCABULARY
    }
    return Pack("en", vocabulary, sayable=prompts.recorded_words())


def _row_for(organisation_id: UUID, language: str) -> PromptPack | None:
    parts = language.lower().split("-")
    tags = ["-".join(parts[:count]) for count in range(1, len(parts) + 1)]
    return PromptPack.objects.of(organisation_id).filter(language__in=tags).last()


@lru_cache(maxsize=16)
def _loaded(language: str, stored: files.StoredFile) -> Pack:
    return Pack.from_bytes(language, files.read(stored))
