"""A batch's life: its rows are checked, somebody looks, and they are sent.

The work is done in short turns, so that voice checks go on between them.
"""

from functools import partial
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from partners import drafts, sending, templating
from partners.bulk import WORK_ON_BATCH, rows, sheets
from partners.models import Batch, BatchRow, BatchState, Message, MessageState, Template
from signatures import audit, jobs
from signatures.embedded_database import in_one_burst
from signatures.errors import ConflictError, InvalidError
from signatures.inserting import plain_insert
from signatures.models import EventKind, Signature, SignatureState
from signatures.services import documents, signers

ROWS_AT_ONCE = 200


def preview(
    template: Template,
    sheet: bytes,
    *,
    by: str,
    encoding: str = "utf-8",
    options: drafts.Options | None = None,
    **fields: Any,
) -> Batch:
    """Check a sheet, and send nothing. A small one is ready on return, and a large one later."""
    options = options or drafts.read(drafts.Options)
    documents.check_deadline(options.expires_at)
    table = sheets.read(sheet, template.variables, encoding)
    batch = Batch(
        organisation=template.organisation,
        template=template,
        is_test=template.is_test,
        options=options.model_dump(mode="json", include=set(drafts.Options.model_fields)),
        ignored_columns=table.ignored_columns,
        total=len(table.rows),
        by=by,
        **fields,
    )
    # `bulk_create` would prepare the values while it held SQLite's lock, and stall every call for seconds.
    fields_to_fill = [field for field in BatchRow._meta.concrete_fields if not field.primary_key]
    values = map(attrgetter(*(field.attname for field in fields_to_fill)), rows.from_sheet(batch, table))
    insert_rows = plain_insert(BatchRow, fields_to_fill, values)
    with transaction.atomic():
        batch.save(force_insert=True)
        insert_rows()
        Template.hold(template.pk)
        jobs.enqueue(WORK_ON_BATCH, batch.pk)
    if batch.total <= ROWS_AT_ONCE:
        _check_rows(batch)
    return Batch.objects.get(pk=batch.pk)


def shown(row: BatchRow) -> dict[str, Any] | None:
    """What a valid row would send, until it has been sent."""
    if not (row.is_valid and row.encrypted_cells and (template := row.batch.template)):
        return None
    draft = templating.fill(template, rows.filled(row))
    organisation = template.organisation
    people = [
        vars(request) | {"phone": signers.read_phone(request.phone, organisation)}
        for request in sending.signer_requests(draft, organisation.locale)
    ]
    return draft.model_dump(include={"title", "statement", "external_id", "metadata"}) | {"signers": people}


@transaction.atomic
def start(batch: Batch, *, by: str, skip_invalid: bool = False) -> None:
    batch = Batch.objects.select_for_update().get(pk=batch.pk)
    if batch.state in (BatchState.SENDING, BatchState.SENT):
        return
    if batch.state == BatchState.CANCELLED or batch.checked < batch.total:
        raise ConflictError(f"The batch is {batch.state}, so it cannot be sent.")
    if batch.invalid and not skip_invalid:
        raise ConflictError(
            f"{batch.invalid:,} of the rows have errors. Mend the sheet, or choose to skip them."
        )
    documents.check_deadline(drafts.read(drafts.Options, **batch.options).expires_at)
    batch.state, batch.by = BatchState.SENDING, by
    batch.save()
    audit.record(EventKind.BATCH_STARTED, batch.organisation, batch=batch.pk, rows=batch.total, by=by)
    jobs.enqueue_once(WORK_ON_BATCH, batch.pk)


def cancel(batch: Batch) -> None:
    """Send no more of it. Documents that have gone stay open."""
    _stop(batch.pk, BatchState.CANCELLED)


def needing_letters(batch: Batch) -> QuerySet[Signature]:
    """Those whose turn it is, and whom no email or SMS has reached or is on its way to."""
    written = Message.objects.filter(signature=OuterRef("pk"))
    reached = written.exclude(state__in=(MessageState.FAILED, MessageState.UNKNOWN, MessageState.CANCELLED))
    pending = Signature.objects.filter(document__batch_id=batch.pk, state=SignatureState.PENDING)
    return pending.exclude(Exists(reached)).order_by("created_at", "id")


def work(lease: jobs.Lease) -> None:
    batch = Batch.objects.select_related("template__organisation").get(pk=lease.subject)
    if batch.state == BatchState.CHECKING:
        _check_rows(batch)
    elif batch.state == BatchState.SENDING:
        _send_rows(batch)
    with lease.finishing():
        state = Batch.objects.select_for_update().values_list("state", flat=True).get(pk=batch.pk)
        if state in (BatchState.CHECKING, BatchState.SENDING):
            jobs.enqueue_once(WORK_ON_BATCH, batch.pk)


def give_up(batch_id: UUID) -> None:
    _stop(batch_id, BatchState.FAILED)


def _check_rows(batch: Batch) -> None:
    assert batch.template
    some = list(batch.rows.filter(line__gt=batch.last_line)[:ROWS_AT_ONCE])
    for row in some:
        row.errors = row.errors or rows.by_column(rows.errors_in(row, batch.template))
        row.is_valid = not row.errors
    invalid, checked = [row for row in some if row.errors], batch.checked + len(some)
    progress = (
        {"state": BatchState.READY, "last_line": 0}
        if checked == batch.total
        else {"last_line": some[-1].line}
    )
    with transaction.atomic():
        unchanged = Batch.objects.filter(pk=batch.pk, state=BatchState.CHECKING, checked=batch.checked)
        if unchanged.update(checked=checked, invalid=F("invalid") + len(invalid), **progress):
            unerased = BatchRow.objects.filter(is_valid=None)
            unerased.filter(pk__in=[row.pk for row in some if row.is_valid]).update(is_valid=True)
            unerased.bulk_update(invalid, ["errors", "is_valid"])


def _send_rows(batch: Batch) -> None:
    if some := list(batch.rows.filter(line__gt=batch.last_line, is_valid=True)[:ROWS_AT_ONCE]):
        in_one_burst(some, partial(_send_row, batch))
    else:
        _stop(batch.pk, BatchState.SENT)


@transaction.atomic(savepoint=False)
def _send_row(batch: Batch, row: BatchRow) -> None:
    """Unless the batch has been cancelled, or another worker has come this far."""
    assert batch.template
    progress = Batch.objects.filter(pk=batch.pk)
    going_on = progress.filter(state=BatchState.SENDING, last_line__lt=row.line)
    if not going_on.update(last_line=row.line, sent=F("sent") + 1):
        return
    try:
        row.document = templating.send(batch.template, rows.filled(row), by=batch.by, batch_id=batch.pk)
        row.encrypted_cells, row.people = b"", ""
    except InvalidError as error:  # it was valid when it was checked, but its deadline may have passed since
        row.errors, row.is_valid = rows.by_column([error]), False
        progress.update(sent=F("sent") - 1, invalid=F("invalid") + 1)
    row.save(update_fields=["document", "encrypted_cells", "people", "errors", "is_valid"])


@transaction.atomic
def _stop(batch_id: UUID, state: BatchState) -> None:
    batch = Batch.objects.select_for_update().get(pk=batch_id)
    if batch.state in (BatchState.SENT, BatchState.CANCELLED):
        return
    batch.state = state
    batch.save()
    details = {"batch": batch.pk, "state": state, "sent": batch.sent, "invalid": batch.invalid}
    audit.record(EventKind.BATCH_FINISHED, batch.organisation, is_test=batch.is_test, **details)
