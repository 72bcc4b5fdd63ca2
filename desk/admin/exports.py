"""Lists as CSV files that are safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, ClassVar

from django.http import HttpResponse
from django.utils import timezone

from desk.admin.base import OwnedAdmin, page
from desk.gate import StaffRequest
from desk.roles import Can
from partners.api.downloads import download
from signatures import audit
from signatures.models import EventKind

# Where a spreadsheet could start a cell, which in some countries is after a semicolon, and see a formula.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")


def to_csv(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(headings)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles names


def _cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value


class Exportable(OwnedAdmin):
    exported: ClassVar[Sequence[str]]

    @page("export.csv", Can.EXPORT)
    def export(self, request: StaffRequest) -> HttpResponse:
        """All that the list's search and filters match."""
        rows = self.listed(request).queryset.values_list(*self.exported)
        data = to_csv([name.replace("__", "_") for name in self.exported], rows.iterator())
        # The words searched for may be somebody's name, which erasure could not find here.
        filters = {name: value for name, value in request.GET.items() if name != "q"}
        details = {"what": self.slug, "filters": filters, "searched": bool(request.GET.get("q"))}
        audit.record(EventKind.DATA_EXPORTED, request.member.organisation, by=request.by, **details)
        return download(data, "text/csv; charset=utf-8", f"{self.slug}-{timezone.localdate()}.csv")
