"""A batch's faulty rows, as a sheet to mend and upload again."""

from partners import spreadsheets
from partners.bulk import columns, rows
from partners.models import Batch
from signatures import known_secrets
from signatures.models import EventKind
from signatures.trail import audit

NOTES = ("Row in the first sheet", "What to mend")


def faulty_rows(batch: Batch, *, by: str) -> bytes:
    """Values that were under no heading still are, so that a row whose cells slipped cannot pass unmended.

    A secret was only kept as a hash, so its cell is empty.
    """
    faulty = {
        row: rows.cells_of(row) if row.encrypted_cells else {} for row in batch.rows.filter(is_valid=False)
    }
    variables = batch.template.variables if batch.template else []
    filled = [field for cells in faulty.values() for field in cells if field != rows.SURPLUS]
    fields = list(dict.fromkeys([*columns.required_fields(variables), *filled]))
    # A variable's column can give a signer's detail too, and then no other may.
    shared = {each for name in variables for each in columns.fields_of(name, variables)[1:]}
    fields = [field for field in fields if field.startswith("variables.") or field not in shared]
    lines = [
        [
            row.line,
            " ".join(f"{error['field']}: {error['detail']}" for error in row.errors),
            *(_shown(cells.get(field, "")) for field in (*fields, rows.SURPLUS)),
        ]
        for row, cells in faulty.items()
    ]
    audit.record(EventKind.DATA_EXPORTED, batch.organisation, what="errors", batch=batch.pk, by=by)
    return spreadsheets.to_csv([*NOTES, *map(columns.heading_of, fields), ""], lines)


def _shown(cell: str) -> str:
    return "" if known_secrets.is_hash(cell) else cell
