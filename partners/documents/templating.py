"""Keeping templates, and making documents from them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from django.db import transaction

import languages
from compliance.engine.statement import StatementError
from compliance.statements import spoken_form
from compliance.statements.parsing import read_text
from partners.documents import drafts, language_checks, script_checks, sending, template_forms, variables
from partners.documents.drafts import DocumentDraft, FilledTemplate, TemplateDraft
from partners.models import BatchState, Template, Wording
from partners.models.bulk import ENDED
from signatures import known_secrets, scripts
from signatures.errors import ConflictError, InvalidError
from signatures.models import Document, EventKind, Organisation, Signature
from signatures.services import documents
from signatures.storage import files
from signatures.trail import audit


def create(
    organisation: Organisation, draft: TemplateDraft, pdf: bytes, *, by: str, **fields: Any
) -> Template:
    script = _checked(draft, organisation.locale)
    places = template_forms.checked(draft, script, pdf)
    with files.storing(pdf, folder="templates") as stored, transaction.atomic():
        template = Template.objects.create(
            organisation=organisation,
            statement=scripts.text_of(script),
            script=scripts.to_json(script),
            places=[asdict(each) for each in places],
            **draft.model_dump(exclude={"statement", "script", "places"}),
            **asdict(stored),
            **fields,
        )
        _record(template, "created", by)
    return template


def _checked(draft: TemplateDraft, home: str) -> scripts.Script:
    """Refuse now what no values could mend."""
    script, field = script_checks.read(draft.statement, draft.script)
    shown = {variables.SIGNERS_NAME, *variables.names_in(draft.title, scripts.text_of(script))}
    for step in script:
        if given_away := shown.intersection(variables.each_in(step.secret)):
            reason = f"{{{{{given_away.pop()}}}}} is shown to the signer, so it cannot be a secret."
            raise script_checks.refusal(field, step, reason)
    refusals = []
    for locale in language_checks.locales_of_template(scripts.text_of(script), home):
        try:
            script_checks.with_spoken_forms(script, field, partial(_spoken_sample, locale=locale))
            return script
        except InvalidError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _spoken_sample(text: str, min_words: int, *, locale: str) -> str:
    try:
        sample = variables.fill(
            variables.check(text), defaultdict(lambda: languages.of(locale).vocabulary.digits[1])
        )
    except ValueError as error:
        raise StatementError(drafts.sentence(str(error))) from None
    if sample == text:
        return sending.spoken(text, min_words, locale=locale)
    return spoken_form(read_text(sample, locale))


def pdf_of(template: Template, *, by: str) -> bytes:
    pdf = files.read(template)
    details = {"file": "template.pdf", "template": template.pk, "sha256": template.sha256}
    audit.record(EventKind.FILE_FETCHED, template.organisation, by=by, **details)
    return pdf


@transaction.atomic
def delete(template: Template, *, by: str) -> None:
    """Documents that were made from it are not affected."""
    idle = template.batches.filter(state__in=(BatchState.READY, BatchState.FAILED))
    idle.update(state=BatchState.CANCELLED)  # first, so that none can start once it has been looked at
    Template.hold(template.pk)
    if template.batches.exclude(state__in=ENDED).exists():
        raise ConflictError("A batch is using this template. Wait for it, or cancel it.")
    _record(template, "deleted", by)
    template.delete()
    files.discard([template.file])


@transaction.atomic
def send(template: Template, filled: FilledTemplate, *, by: str, **fields: Any) -> Document:
    draft = fill(template, filled)
    with template_forms.blaming_variables(template, filled):
        document = sending.send(
            template.organisation,
            draft,
            template,
            by=by,
            is_test=template.is_test,
            template_id=template.pk,
            **fields,
        )
    title = [variables.fill(each, filled.variables) for each in variables.around_name(template.title)]
    texts = [
        [variables.fill_statement(each, filled.variables) for each in variables.around_name(step.text)]
        for step in template.steps
    ]
    if any(pieces[1:] for pieces in (title, *texts)):
        Wording.objects.create(document=document, title=title, texts=texts)
    return document


def fill_in_again(signature: Signature) -> None:
    """Put the signer's corrected name wherever the template had {{name}}."""
    document, name = signature.document, signature.signer_name
    if not (wording := Wording.objects.filter(document=document).first()):
        return
    script = tuple(
        replace(step, text=variables.as_value(name).join(pieces))
        for step, pieces in zip(signature.steps, wording.texts, strict=True)
    )
    title = document.title if signature.position else name.join(wording.title)
    field = "script" if signature.has_script else "statement"
    try:
        signer = {"external_id": signature.signer.external_id, "name": name}
        title = drafts.read(DocumentDraft, title=title, signers=[signer]).title
        script = sending.checked(
            script, field, signature.locale, signature.signer.language, signature.by_repetition
        )
    except InvalidError as error:
        raise InvalidError("name", f"This name does not fit the wording of “{document}”. {error}") from error
    documents.reword(signature, title=title, script=script)


def fill(template: Template, filled: FilledTemplate) -> DocumentDraft:
    wanted = template.variables
    for name in filled.variables.keys() - wanted:
        raise InvalidError(
            f"variables.{name}", f"The template's variables are: {', '.join(wanted) or 'none'}."
        )
    for name in wanted:
        if not (
            filled.variables.get(name) or (name in filled.variables and name in template.optional_variables)
        ):
            raise InvalidError(f"variables.{name}", "The template needs a value for this.")
        if name in variables.amounts_in(template.statement) and not filled.variables[name][0].isdecimal():
            raise InvalidError(
                f"variables.{name}", "The template has the currency's sign, so give only the number."
            )
    given = filled.variables | {name: _hashed(name, filled.variables) for name in template.secret_variables}
    values = [given | {variables.SIGNERS_NAME: signer.name} for signer in filled.signers]
    wordings = [_wording(template, each) for each in values]
    return drafts.read(
        DocumentDraft,
        title=variables.fill(template.title, values[0]),
        **wordings[0],
        signers=[
            dict(*template.places[index : index + 1])
            | signer.model_dump(exclude_defaults=True)
            | wordings[index]
            for index, signer in enumerate(filled.signers)
        ],
        fields=template_forms.values_of(template, values[0]) | filled.fields,
        **filled.model_dump(exclude={"variables", "signers", "fields"}),
    )


def _hashed(name: str, values: Mapping[str, str]) -> str:
    try:
        return known_secrets.hashed(values[name])
    except ValueError as error:
        raise InvalidError(f"variables.{name}", str(error)) from None


def _wording(template: Template, values: Mapping[str, str]) -> dict[str, Any]:
    """A draft's statement or script."""
    if not template.script:
        return {"statement": variables.fill_statement(template.statement, values)}
    return {
        "script": [
            replace(step, text=variables.fill_statement(step.text, values)).published
            | ({"equals": variables.fill(step.secret, values)} if step.secret else {})
            for step in template.steps
        ]
    }


def _record(template: Template, change: str, by: str) -> None:
    details = {"template": template.pk, "name": template.name, "sha256": template.sha256}
    audit.record(EventKind.TEMPLATE_CHANGED, template.organisation, change=change, by=by, **details)
