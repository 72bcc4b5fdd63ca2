"""The desk's chores, and what it counts."""

from signatures.schedule import every_tick
from signatures.services import cases

every_tick(cases.report_overdue)
