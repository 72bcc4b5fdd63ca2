"""The desk's chores, and the events that it follows."""

from desk import two_auditors  # noqa: F401 (it subscribes to events)
from desk.dashboard import counting  # noqa: F401 (so does this)
from signatures.schedule import now_and_then
from signatures.services import cases

now_and_then(cases.queue.report_overdue)
