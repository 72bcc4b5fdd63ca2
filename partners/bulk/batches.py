"""A batch's life: its rows are checked, somebody looks, and they are sent. It can then be voided.

The work is done in short turns, so that voice checks go on between them.
"""

from functools import partial
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from partners.bulk import WORK_ON_BATCH, duplicates, rows, sheets
from partners.documents import drafts, sending, templating
from partners.models import Batch, BatchRow, BatchState, Template
from partners.models.bulk import ENDED
from signatures import scripts
from signatures.background import jobs, turns
from signatures.errors import ConflictError, InvalidError
from signatures.models import Document, EventKind
from signatures.models.documents import UNFINISHED
from signatures.services import documents, signers
from signatures.services.progress import lock_document
from signatures.storage.embedded_database import in_one_burst
from signatures.storage.inserting import plain_insert
from signatures.trail import audit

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
    if row.sent_as_id or not (row.is_valid and row.encrypted_cells and (template := row.batch.template)):
        return None
    draft = templating.fill(template, rows.filled(row))
    organisation = template.organisation
    people = [
        vars(request.contact)
        | {
            "phone": signers.read_phone(request.phone, organisation),
            "statement": scripts.text_of(request.script),
            "spoken_form": scripts.spoken_form_of(request.script),
        }
        for request in sending.signer_requests(draft, organisation, is_test=template.is_test)
    ]
    return draft.model_dump(include={"title", "statement", "external_id", "metadata", "fields"}) | {
        "signers": people
    }


@transaction.atomic
def start(batch: Batch, *, by: str, skip_invalid: bool = False) -> None:
    batch = Batch.objects.select_for_update().get(pk=batch.pk)
    if batch.state in (BatchState.SENDING, BatchState.SENT):
        return
    if batch.state in ENDED or batch.checked < batch.total:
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


@transaction.atomic
def void(batch: Batch, *, reason: str, by: str) -> None:
    """Send no more of it, and void its unfinished documents in the background."""
    _stop(batch.pk, BatchState.CANCELLED)
    voidable = Batch.objects.filter(pk=batch.pk, sent__gt=0)
    if not voidable.exists():
        raise ConflictError("Nothing of this batch has been sent, so there is nothing to void.")
    if voidable.exclude(state=BatchState.VOIDED).update(state=BatchState.VOIDING, void_reason=reason, by=by):
        jobs.enqueue_once(WORK_ON_BATCH, batch.pk)


def unfinished_documents(batch: Batch) -> QuerySet[Document]:
    sent = Document.objects.of(batch.organisation_id).filter(is_test__in=[batch.is_test], batch_id=batch.pk)
    return sent.filter(state__in=UNFINISHED)


def work(lease: jobs.Lease) -> None:
    steps = {
        BatchState.CHECKING: _check_rows,
        BatchState.SENDING: _send_rows,
        BatchState.VOIDING: _void_documents,
    }
    turn, stored = turns.Turn(), Batch.objects.filter(pk=lease.subject)
    while (batch := stored.select_related("template__organisation").get()).state in steps:
        steps[BatchState(batch.state)](batch)
        if turn.is_over(in_bulk=True):
            break
    with lease.finishing():
        if stored.select_for_update().values_list("state", flat=True).get() in steps:
            jobs.enqueue_once(WORK_ON_BATCH, batch.pk)


def give_up(batch_id: UUID) -> None:
    _stop(batch_id, BatchState.FAILED)


def _check_rows(batch: Batch) -> None:
    assert batch.template
    some = list(batch.rows.filter(line__gt=batch.last_line)[:ROWS_AT_ONCE])
    for row in some:
        row.errors = row.errors or rows.by_column(rows.errors_in(row, batch.template))
        row.is_valid = not row.errors
        if row.is_valid:
            _compare_with_record(row, rows.filled(row), batch.template)
    noted, checked = [row for row in some if any(_tally(row).values())], batch.checked + len(some)
    counts = {name: F(name) + sum(_tally(row)[name] for row in noted) for name in _tally(some[0])}
    progress = (
        {"state": BatchState.READY, "last_line": 0}
        if checked == batch.total
        else {"last_line": some[-1].line}
    )
    with transaction.atomic():
        unchanged = Batch.objects.filter(pk=batch.pk, state=BatchState.CHECKING, checked=batch.checked)
        if unchanged.update(checked=checked, **counts, **progress):
            unerased = BatchRow.objects.filter(is_valid=None)
            unerased.bulk_update(noted, ["errors", "is_valid", "sent_as", "has_new_address"])
            unerased.filter(pk__in=[row.pk for row in some]).update(is_valid=True)


def _compare_with_record(row: BatchRow, request: drafts.FilledTemplate, template: Template) -> None:
    """A row that comes again unchanged must not undo a correction that was made since it was sent."""
    duplicates.mark(row, request, template)
    earlier = duplicates.earlier(row)
    row.sent_as_id = earlier.document_id if earlier else None
    is_unchanged = earlier is not None and earlier.addresses == row.addresses
    row.has_new_address = not is_unchanged and bool(rows.new_addresses(request, template))


def _tally(row: BatchRow) -> dict[str, int]:
    """What the row adds to each of its batch's counts."""
    return {
        "invalid": int(not row.is_valid),
        "already_sent": int(row.sent_as_id is not None),
        "new_addresses": int(row.has_new_address),
    }


def _send_rows(batch: Batch) -> None:
    if some := list(batch.rows.filter(line__gt=batch.last_line, is_valid=True)[:ROWS_AT_ONCE]):
        in_one_burst(some, partial(_send_row, batch))
    else:
        _stop(batch.pk, BatchState.SENT)


@transaction.atomic(savepoint=False)
def _send_row(batch: Batch, row: BatchRow) -> None:
    """Unless the batch has been cancelled, or another worker has come this far."""
    # A template's batches take turns, so that each sees what the others have sent.
    under_way = Batch.objects.filter(template=batch.template_id, state=BatchState.SENDING)
    list(under_way.select_for_update().order_by("pk").values("pk"))
    progress = Batch.objects.filter(pk=batch.pk)
    if not progress.filter(state=BatchState.SENDING, last_line__lt=row.line).update(last_line=row.line):
        return
    before = _tally(row)
    try:
        _act_on(row, batch)
        row.encrypted_cells, row.people = b"", ""
    except InvalidError as error:  # it was valid when it was checked, but the record has moved on
        row.errors, row.is_valid = rows.by_column([error]), False
        row.sent_as, row.has_new_address = None, False
    row.save()
    counts = {name: F(name) + count - before[name] for name, count in _tally(row).items()}
    progress.update(sent=F("sent") + int(row.document_id is not None), **counts)


def _act_on(row: BatchRow, batch: Batch) -> None:
    assert batch.template
    request, was_left_out = rows.filled(row), row.sent_as_id
    _compare_with_record(row, request, batch.template)
    row.sent_as_id = row.sent_as_id or was_left_out  # nobody is sent what the preview left out
    for field, signer in rows.new_addresses(request, batch.template).items() if row.has_new_address else ():
        if signer.corrected_at and signer.corrected_at > batch.created_at:
            raise InvalidError(field, "The signer's details were corrected after this sheet was uploaded.")
    if not row.sent_as_id:
        row.document = templating.send(batch.template, request, by=batch.by, batch_id=batch.pk)
    elif row.has_new_address:
        signers.remember(batch.organisation, rows.contacts(request), by=batch.by, is_test=batch.is_test)


def _void_documents(batch: Batch) -> None:
    if some := list(unfinished_documents(batch).values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        in_one_burst(some, partial(_void_document, batch))
        return
    with transaction.atomic():
        if Batch.objects.filter(pk=batch.pk, state=BatchState.VOIDING).update(state=BatchState.VOIDED):
            details = {"batch": batch.pk, "voided": batch.voided, "by": batch.by}
            audit.record(EventKind.BATCH_VOIDED, batch.organisation, is_test=batch.is_test, **details)


@transaction.atomic(savepoint=False)
def _void_document(batch: Batch, document_id: UUID) -> None:
    if lock_document(document_id).is_unfinished:
        documents.void(document_id, reason=batch.void_reason, by=batch.by)
        Batch.objects.filter(pk=batch.pk).update(voided=F("voided") + 1)


@transaction.atomic
def _stop(batch_id: UUID, state: BatchState) -> None:
    batch = Batch.objects.select_for_update().get(pk=batch_id)
    if batch.state in ENDED:
        return
    batch.state = state
    batch.save()
    details = {"batch": batch.pk, "state": state, "sent": batch.sent, "invalid": batch.invalid}
    audit.record(EventKind.BATCH_FINISHED, batch.organisation, is_test=batch.is_test, **details)
