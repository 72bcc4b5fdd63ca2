"""The desk's chores, and what it counts."""

import desk.dashboard.counting  # noqa: F401 (it subscribes to events)
from signatures.schedule import now_and_then
from signatures.services import cases

now_and_then(cases.report_overdue)
