"""The desk's chores, and what it counts."""

import desk.dashboard.counting  # noqa: F401 (it subscribes to events)
from signatures.schedule import every_tick
from signatures.services import cases

every_tick(cases.report_overdue)
