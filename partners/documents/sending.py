"""From a draft to a document."""

from functools import lru_cache
from typing import Any

from compliance.engine.statement import StatementError
from compliance.statements import parse_statement, spoken_form
from compliance.statements.parsing import MAX_CHARACTERS
from languages import primary
from partners.documents.drafts import DocumentDraft
from signatures.errors import InvalidError
from signatures.models import Document, Organisation
from signatures.services import documents
from signatures.storage.files import HasFile


def send(
    organisation: Organisation, draft: DocumentDraft, pdf: bytes | HasFile, *, by: str, **fields: Any
) -> Document:
    """Create the document. `fields` are any more of its columns, such as is_test."""
    return documents.create(
        organisation,
        pdf=pdf,
        signers=signer_requests(draft, organisation.locale),
        by=by,
        external_id=draft.external_id or "",
        **draft.model_dump(exclude={"statement", "signers", "external_id"}),
        **fields,
    )


def signer_requests(draft: DocumentDraft, locale: str) -> list[documents.SignerRequest]:
    requests = []
    for index, signer in enumerate(draft.signers):
        statement, field = draft.statement, "statement"
        if signer.statement not in (None, statement):
            statement, field = signer.statement or "", f"signers.{index}.statement"
        by_sound = signer.repeat_after_me and primary(signer.language or locale) != primary(locale)
        if by_sound and not 0 < len(statement) <= MAX_CHARACTERS:
            raise InvalidError(field, f"A statement has from 1 to {MAX_CHARACTERS:,} characters.")
        requests.append(
            documents.SignerRequest(
                statement=statement,
                spoken_form=statement if by_sound else spoken(statement, locale, field),
                **signer.model_dump(exclude={"statement"}, exclude_none=True),
            )
        )
    return requests


@lru_cache(maxsize=16)  # a document's signers mostly share one statement
def spoken(statement: str, locale: str, field: str = "statement") -> str:
    try:
        return spoken_form(parse_statement(statement, locale))
    except StatementError as error:
        raise InvalidError(field, str(error)) from error
