"""One row of a sheet: the document that it asks for, or what is wrong with it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from partners.bulk import columns, corruption, sheets
from partners.documents import drafts, sending, template_forms, templating, variables
from partners.models import Batch, BatchRow, Template
from signatures import known_secrets
from signatures.errors import InvalidError
from signatures.models import Signer
from signatures.services import documents, signers
from signatures.storage import vault
from signatures.text import has_unclear_order, name_key

_SIGNERS_ID = re.compile(r"signers\.\d+\.external_id")
SURPLUS = "surplus"  # among a row's stored cells, those that were under no heading
OVERFLOWS = (
    "The row has a value under no heading. Give that column one, or quote any value that holds the separator."
)


def from_sheet(batch: Batch, sheet: sheets.Sheet) -> Iterator[BatchRow]:
    """Unsaved rows, with the faults that show without reading a statement."""
    first_lines: dict[object, int] = {}
    first_details: dict[tuple[str, str], tuple[str, int]] = {}
    swapped = corruption.swapped_dates(sheet.rows, batch.organisation.locale)
    assert batch.template
    secrets = {f"variables.{name}" for name in batch.template.secret_variables}
    for row in sheet.rows:
        errors = [InvalidError("row", OVERFLOWS)] if row.surplus else []
        document_id = row.cells.get("external_id")
        first = first_lines.setdefault(document_id or frozenset(row.cells.items()), row.line)
        if first != row.line:
            errors.append(InvalidError("external_id" if document_id else "row", f"This repeats row {first}."))
        errors += _clashes(row, first_details)
        errors += [swapped[row.line]] if row.line in swapped else []
        errors += [
            InvalidError(field, problem)
            for field, cell in row.cells.items()
            if field not in secrets and (problem := corruption.problem_with(field, cell))
        ]
        cells = row.cells | ({SURPLUS: row.surplus} if row.surplus else {})
        for field in secrets.intersection(cells):
            try:
                cells[field] = known_secrets.hashed(cells.pop(field))
            except ValueError as error:
                errors.append(InvalidError(field, str(error)))
        encrypted = vault.encrypt(json.dumps(cells).encode(), purpose=f"row {batch.pk} {row.line}")
        ids = (drafts.as_id(cell) for field, cell in row.cells.items() if _SIGNERS_ID.fullmatch(field))
        people = " ".join(BatchRow.mark_of(batch, each) for each in ids)
        yield BatchRow(
            batch=batch, line=row.line, encrypted_cells=encrypted, people=people, errors=by_column(errors)
        )


def _clashes(
    row: sheets.Row, first_details: dict[tuple[str, str], tuple[str, int]]
) -> Iterator[InvalidError]:
    """Two people under one id would get each other's documents, and share a voiceprint."""
    for field, cell in row.cells.items():
        person, _, detail = field.rpartition(".")
        if detail in ("name", "email", "phone") and (person_id := row.cells.get(f"{person}.external_id")):
            value = re.sub(r"\D", "", cell.removesuffix(".0"))[-7:] if detail == "phone" else cell.lower()
            value = name_key(cell) if detail == "name" else value
            first_value, line = first_details.setdefault((drafts.as_id(person_id), detail), (value, row.line))
            if value != first_value:
                yield InvalidError(field, f"Row {line} has the same id, with another {detail}.")


def filled(row: BatchRow) -> drafts.FilledTemplate:
    return drafts.read(drafts.FilledTemplate, **_fields(row))


def errors_in(row: BatchRow, template: Template) -> list[InvalidError]:
    """Every cell that is wrong, so that one round of corrections is enough."""
    fields = _fields(row)
    errors: list[InvalidError] = []
    try:
        request = drafts.FilledTemplate.model_validate(fields)
    except ValidationError as invalid:
        errors += map(drafts.as_invalid, invalid.errors())
    is_name_spoken = variables.SIGNERS_NAME in variables.each_in(template.statement)
    for index, signer in enumerate(fields["signers"]):
        try:
            signers.read_phone(signer.get("phone", ""), template.organisation, f"signers.{index}.phone")
        except InvalidError as error:
            errors.append(error)
        if is_name_spoken and has_unclear_order(name := signer.get("name", "")):
            advice = f"“{name}” may have its surname first. Write it as it is said, without the comma."
            errors.append(InvalidError(f"signers.{index}.name", advice))
        if known := _with_its_zeros(signer.get("external_id", ""), template):
            advice = f"A spreadsheet may have dropped the zeros of the signer “{known}”. Format ids as text."
            errors.append(InvalidError(f"signers.{index}.external_id", advice))
    errors += [
        InvalidError(name, "Field required.")
        for name in template.variables
        if name not in fields["variables"]
    ]
    if errors:
        return errors
    try:
        draft = templating.fill(template, request)
        requests = sending.signer_requests(draft, template.organisation, is_test=template.is_test)
        documents.check_signers(template.organisation, requests)
        for index, signer, contact in known_signers(request, template):
            signers.check_name(signer, contact.name, f"signers.{index}.name")
    except InvalidError as error:
        return [error]
    return list(template_forms.refusals(template, request, draft.fields))


def contacts(request: drafts.FilledTemplate) -> list[signers.Contact]:
    return [
        signers.Contact(each.external_id, each.name, each.phone or "", each.email or "")
        for each in request.signers
    ]


def known_signers(
    request: drafts.FilledTemplate, template: Template
) -> Iterator[tuple[int, Signer, signers.Contact]]:
    """Those of a row who are on file: each one's place in it, and what it says of them."""
    given = contacts(request)
    ids = [contact.external_id for contact in given]
    for signer in signers.on_file(template.organisation, ids, is_test=template.is_test):
        yield (index := ids.index(signer.external_id)), signer, given[index]


def new_addresses(request: drafts.FilledTemplate, template: Template) -> dict[str, Signer]:
    """The fields that would correct a signer who is on file."""
    return {
        f"signers.{index}.{detail}": signer
        for index, signer, contact in known_signers(request, template)
        for detail in signers.new_addresses(signer, contact, template.organisation)
    }


def _with_its_zeros(external_id: str, template: Template) -> str | None:
    """A known signer who would otherwise become a new one, with no voiceprint to be compared with."""
    if not external_id.isdecimal():
        return None
    spellings = [external_id.zfill(len(external_id) + zeros) for zeros in range(12)]
    people = signers.on_file(template.organisation, spellings, is_test=template.is_test)
    known = list(people.values_list("external_id", flat=True))
    return known[0] if known and external_id not in known else None


def by_column(errors: Sequence[InvalidError]) -> list[dict[str, str]]:
    return [
        {
            "field": columns.heading_of(error.field),
            "detail": str(error).replace("Field required", "This is empty"),
        }
        for error in errors
    ]


def cells_of(row: BatchRow) -> dict[str, str]:
    return json.loads(vault.decrypt(row.encrypted_cells, purpose=f"row {row.batch_id} {row.line}"))


def _fields(row: BatchRow) -> dict[str, Any]:
    blanks = dict.fromkeys(row.batch.template.optional_variables if row.batch.template else (), "")
    fields: dict[str, Any] = {**row.batch.options, "variables": blanks, "metadata": {}}
    people: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for path, cell in cells_of(row).items():
        group, _, name = path.partition(".")
        if group == "signers":
            index, name = name.split(".")
            people[int(index)][name] = cell.lower() if name in ("email", "language") else cell
        elif name:
            fields[group][name] = cell
        elif group != SURPLUS:
            fields[group] = cell
    return fields | {"signers": [people[index] for index in range(max(people, default=0) + 1)]}
