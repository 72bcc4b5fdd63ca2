"""One row of a sheet: the document that it asks for, or what is wrong with it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from partners import drafts, sending, templating
from partners.bulk import columns, sheets
from partners.models import Batch, BatchRow, Template
from signatures import vault
from signatures.errors import InvalidError
from signatures.services import documents, signers

OVERFLOWS = (
    "The row has a value under no heading. Give that column one, or quote any value that holds the separator."
)
ROUNDED = "A spreadsheet has rounded this id. Format its column as text, and type it again."


def from_sheet(batch: Batch, sheet: sheets.Sheet) -> Iterator[BatchRow]:
    """Unsaved rows, with the faults that show without reading a statement."""
    first_lines: dict[object, int] = {}
    for row in sheet.rows:
        errors = [InvalidError("row", OVERFLOWS)] if row.overflows else []
        document_id = row.cells.get("external_id")
        if (
            first := first_lines.setdefault(document_id or frozenset(row.cells.items()), row.line)
        ) != row.line:
            errors.append(InvalidError("external_id" if document_id else "row", f"This repeats row {first}."))
        errors += [
            InvalidError(field, ROUNDED)
            for field, cell in row.cells.items()
            if field.endswith("external_id") and re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE)
        ]
        encrypted = vault.encrypt(json.dumps(row.cells).encode(), purpose=f"row {batch.pk} {row.line}")
        yield BatchRow(batch=batch, line=row.line, encrypted_cells=encrypted, errors=by_column(errors))


def filled(row: BatchRow) -> drafts.FilledTemplate:
    """Raises pydantic's ValidationError."""
    return drafts.FilledTemplate.model_validate(_fields(row))


def errors_in(row: BatchRow, template: Template) -> list[InvalidError]:
    """Every cell that is wrong, so that one round of corrections is enough."""
    fields, errors = _fields(row), []
    try:
        request = drafts.FilledTemplate.model_validate(fields)
    except ValidationError as invalid:
        errors += map(drafts.as_invalid, invalid.errors())
    for index, signer in enumerate(fields["signers"]):
        try:
            signers.read_phone(signer.get("phone", ""), template.organisation, f"signers.{index}.phone")
        except InvalidError as error:
            errors.append(error)
    errors += [
        InvalidError(name, "Field required.")
        for name in template.variables
        if name not in fields["variables"]
    ]
    if errors:
        return errors
    try:
        requests = sending.signer_requests(templating.fill(template, request), template.organisation.locale)
        documents.check_signers(template.organisation, requests)
    except InvalidError as error:
        return [error]
    return []


def by_column(errors: Sequence[InvalidError]) -> list[dict[str, str]]:
    return [
        {
            "field": columns.heading_of(error.field),
            "detail": str(error).replace("Field required", "This is empty"),
        }
        for error in errors
    ]


def _fields(row: BatchRow) -> dict[str, Any]:
    cells = json.loads(vault.decrypt(row.encrypted_cells, purpose=f"row {row.batch_id} {row.line}"))
    fields: dict[str, Any] = {**row.batch.options, "variables": {}, "metadata": {}}
    people: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for path, cell in cells.items():
        group, _, name = path.partition(".")
        if group == "signers":
            index, name = name.split(".")
            people[int(index)][name] = cell.lower() if name in ("email", "language") else cell
        elif name:
            fields[group][name] = cell
        else:
            fields[group] = cell
    return fields | {"signers": [people[index] for index in range(max(people, default=0) + 1)]}
