import math

from django.contrib import admin
from django.http import Http404, HttpResponse

from desk.admin.base import BUTTON, OwnedAdmin, page
from desk.admin.exports import to_csv
from desk.gate import StaffRequest
from desk.responses import done, show
from desk.roles import Can
from desk.site import site
from desk.templatetags.desk import badge, moment, titled
from partners import letters
from partners.api.downloads import download
from partners.bulk import batches
from partners.models import Batch
from signatures import audit
from signatures.models import EventKind

EXAMPLES = 3
FAULTS_SHOWN = 50


@admin.register(Batch, site=site)
class BatchAdmin(OwnedAdmin):
    slug, title, needs = "batches", "Bulk sending", Can.SEND
    when_empty = "To send to many people from a sheet, choose a template."
    tools = [("Choose a template", "templates")]
    list_display = ("batch", "progress", "total", "invalid", "sent", "by")
    list_select_related = ("template",)

    @page("<uuid:row>/", Can.SEND)
    def show(self, request: StaffRequest, batch: Batch) -> HttpResponse:
        valid = batch.rows.filter(is_valid=True, document=None)[:EXAMPLES]
        unreached = batches.needing_letters(batch).count() if batch.sent else 0
        return show(
            request,
            "sending/batch",
            f"{batch}: {batch.template or 'a deleted template'}",
            batch=batch,
            valid=batch.total - batch.invalid,
            examples={row.line: shown for row in valid if (shown := batches.shown(row))},
            faulty=batch.rows.filter(is_valid=False)[:FAULTS_SHOWN],
            unreached=unreached,
            parts=range(1, math.ceil(unreached / letters.MAX_LETTERS) + 1),
        )

    @page("<uuid:row>/start/", Can.SEND, BUTTON)
    def start(self, request: StaffRequest, batch: Batch) -> HttpResponse:
        batches.start(batch, by=request.by, skip_invalid=True)  # the button says how many rows it leaves out
        return done(request, "Sending has started. You can leave this page.", self.url_of(batch))

    @page("<uuid:row>/cancel/", Can.SEND, BUTTON)
    def cancel(self, request: StaffRequest, batch: Batch) -> HttpResponse:
        batches.cancel(batch)
        return done(request, "No more of it will be sent.", self.url_of(batch))

    @page("<uuid:row>/errors.csv", Can.SEND)
    def errors(self, request: StaffRequest, batch: Batch) -> HttpResponse:
        faulty = batch.rows.filter(is_valid=False).values_list("line", "errors")
        rows = ((line, error["field"], error["detail"]) for line, errors in faulty for error in errors)
        audit.record(
            EventKind.DATA_EXPORTED, batch.organisation, what="errors", batch=batch.pk, by=request.by
        )
        return download(to_csv(["row", "column", "error"], rows), "text/csv; charset=utf-8", "errors.csv")

    @page("<uuid:row>/letters/<int:part>.pdf", Can.SEND)
    def letters(self, request: StaffRequest, batch: Batch, part: int) -> HttpResponse:
        if not 1 <= part <= batch.total:
            raise Http404
        some = batches.needing_letters(batch)[(part - 1) * letters.MAX_LETTERS : part * letters.MAX_LETTERS]
        return download(letters.render(some, by=request.by), "application/pdf", f"letters-{part}.pdf")

    def batch(self, batch: Batch) -> str:
        return titled(batch.template or "A deleted template", moment(batch.created_at))

    @admin.display(description="state")
    def progress(self, batch: Batch) -> str:
        return badge(batch.state)
