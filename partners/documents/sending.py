"""From a draft to a document."""

from functools import lru_cache, partial
from typing import Any

from compliance.engine.statement import StatementError
from compliance.statements import parse_statement, spoken_form
from compliance.statements.parsing import MAX_CHARACTERS
from languages import primary
from partners.documents import language_checks, script_checks, variables
from partners.documents.drafts import PLACE_KEYS, DocumentDraft
from signatures.errors import InvalidError
from signatures.models import Document, Organisation
from signatures.scripts import Script, is_statement
from signatures.services import documents, signers
from signatures.storage.files import HasFile
from telephony.carriers.registry import outbound_carrier
from telephony.packs.availability import CallLanguages


def send(
    organisation: Organisation, draft: DocumentDraft, pdf: bytes | HasFile, *, by: str, **fields: Any
) -> Document:
    """Create the document. `fields` are any more of its columns, such as is_test."""
    for index, signer in enumerate(draft.signers):
        if signer.require_callback and not (fields.get("is_test") or outbound_carrier().can_send()):
            raise InvalidError(
                f"signers.{index}.require_callback", "This server has no carrier with which to place calls."
            )
    return documents.create(
        organisation,
        pdf=pdf,
        signers=signer_requests(draft, organisation, is_test=fields.get("is_test", False)),
        by=by,
        external_id=draft.external_id or "",
        values=draft.fields,
        **draft.model_dump(exclude={"statement", "script", "signers", "external_id", "fields"}),
        **fields,
    )


def signer_requests(
    draft: DocumentDraft, organisation: Organisation, *, is_test: bool
) -> list[documents.SignerRequest]:
    given = (draft.statement, draft.script)
    shared = script_checks.read(*given) if given != (None, None) else None
    requests, languages = [], _languages(draft, organisation, is_test)
    for index, (signer, language) in enumerate(zip(draft.signers, languages, strict=True)):
        if (own := (signer.statement, signer.script)) in (given, (None, None)):
            script, field = shared or script_checks.read(*given)
        else:
            script, field = script_checks.read(*own, prefix=f"signers.{index}.")
        locale = language_checks.locale_of(
            script, field, language=language, home=organisation.locale, by_repetition=signer.repeat_after_me
        )
        script_checks.check_name(script, signer.name, locale, f"signers.{index}.name")
        requests.append(
            documents.SignerRequest(
                script=checked(script, field, locale, language, signer.repeat_after_me),
                locale=locale,
                places=signer.places(),
                **signer.model_dump(exclude={"statement", "script", *PLACE_KEYS}, exclude_none=True),
            )
        )
    return requests


def _languages(draft: DocumentDraft, organisation: Organisation, is_test: bool) -> list[str]:
    """Each signer's, as given, as on file, or else the organisation's. Refuses any that is not spoken."""
    unstated = [signer.external_id for signer in draft.signers if not signer.language]
    known = dict(
        signers.on_file(organisation, unstated, is_test=is_test).values_list("external_id", "language")
    )
    tags = [each.language or known.get(each.external_id, organisation.language) for each in draft.signers]
    available = CallLanguages(organisation.pk)
    for index, tag in enumerate(tags):
        available.require(tag, f"signers.{index}.language")
    return tags


def checked(script: Script, field: str, locale: str, language: str, by_repetition: bool) -> Script:
    """The script with its spoken forms. Raises InvalidError if this signer could not go through it."""
    for step in script:
        if variables.is_one(step.secret):
            raise script_checks.refusal(field, step, "Only a template has variables.")
    by_sound = by_repetition and is_statement(script) and primary(language) != primary(locale)
    speak = _as_written if by_sound else partial(spoken, locale=locale)
    return script_checks.with_spoken_forms(script, field, speak)


@lru_cache(maxsize=256)  # a document's signers, and a batch's rows, share most of their texts
def spoken(text: str, min_words: int, *, locale: str) -> str:
    return spoken_form(parse_statement(text, locale, min_words))


def _as_written(text: str, min_words: int) -> str:
    if not 0 < len(text) <= MAX_CHARACTERS:
        raise StatementError(f"A statement has from 1 to {MAX_CHARACTERS:,} characters.")
    return text
