"""The packs that an organisation has, and which one a signer's call uses."""

import re
from dataclasses import asdict, replace
from functools import lru_cache
from uuid import UUID

from django.db import transaction
from django.db.models import F

import languages
from signatures import phones
from signatures.errors import ConflictError, InvalidError
from signatures.models import EventKind, Organisation
from signatures.storage import files
from signatures.trail import audit
from telephony import prompts
from telephony.models import PromptPack
from telephony.models.packs import nearest
from telephony.packs import shipped
from telephony.packs.availability import CallLanguages
from telephony.packs.folders import Entry, read_pack
from telephony.packs.pack import Pack

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}")


def add(
    organisation: Organisation,
    language: str,
    entries: list[Entry],
    *,
    english_prompts: bool,
    by: str,
    number: str | None = None,
) -> PromptPack:
    """Raises PackError, which names every fault, unless the pack is fit for calls.

    Only whoever runs the server may give a `number`, since all organisations share them. None keeps it.
    """
    if not _TAG.fullmatch(language := language.lower()) or len(language) > 20:
        raise InvalidError("language", "Give a language tag, such as “ar” or “pt-BR”.")
    pack = read_pack(language, entries, english_prompts=english_prompts or _fills_gaps(language))
    with files.storing(pack.to_bytes(), folder="packs") as stored, transaction.atomic():
        Organisation.objects.filter(pk=organisation.pk).update(name=F("name"))  # two at once take turns
        earlier = PromptPack.objects.of(organisation.pk).filter(language=language)
        if number is None:
            number = earlier.values_list("number", flat=True).first()
        files.discard(earlier.values_list("file", flat=True))
        earlier.delete()
        facts = {
            "language": language,
            "number": _free_number(number, organisation) if number else "",
            "words": len(pack.vocabulary),
            "voices": len(next(iter(pack.vocabulary.values()))),
            "prompts_in_english": 0 if _fills_gaps(language) else len(prompts.TRANSLATED) - len(pack.prompts),
            "captions": len(pack.captions),
        }
        audit.record(EventKind.PACK_ADDED, organisation, **facts, sha256=stored.sha256, by=by)
        return PromptPack.objects.create(organisation=organisation, added_by=by, **facts, **asdict(stored))


def _fills_gaps(language: str) -> bool:
    """Whether Sayso has prompts of its own, in this language, for any that a pack lacks."""
    return bool(languages.find(language) and shipped.pack_of(language).own_voice)


def _free_number(typed: str, organisation: Organisation) -> str:
    try:
        number = phones.normalise(typed, organisation.country)
    except ValueError as error:
        raise InvalidError("number", f"{typed}: {error}") from error
    if taken := PromptPack.objects.filter(number=number).first():
        raise InvalidError("number", f"{number} already belongs to “{taken}” of {taken.organisation}.")
    return number


@transaction.atomic
def remove(row: PromptPack, *, by: str) -> None:
    """Refused while anyone still needs it. Enrolled words keep their own prompts."""
    before = CallLanguages(row.organisation_id).awaited()
    PromptPack.objects.filter(pk=row.pk).delete()
    if count := (CallLanguages(row.organisation_id).awaited() - before).total():
        raise ConflictError(
            f"{count} open signatures or voice requests need “{row}”. "
            "Wait for them, end them, or correct their signers' language."
        )
    files.discard([row.file])
    audit.record(EventKind.PACK_REMOVED, row.organisation, language=row.language, by=by)


def pack_for(organisation_id: UUID, language: str) -> Pack:
    """The organisation's, or else Sayso's own. A call in any other language just ends, in English."""
    if row := nearest(PromptPack.objects.of(organisation_id), language):
        return load(row)
    return shipped.pack_of(language if languages.find(language) else "en")


def load(row: PromptPack) -> Pack:
    return _loaded(row.language, files.StoredFile(row.file, row.sha256))


@lru_cache(maxsize=16)
def _loaded(language: str, stored: files.StoredFile) -> Pack:
    pack = Pack.from_bytes(language, files.read(stored))
    return replace(pack, own_voice=shipped.pack_of(language).own_voice) if languages.find(language) else pack
