"""The record's own scheduled work."""

import signatures.evidence.handlers
import signatures.privacy.handlers  # noqa: F401 (importing these two registers them)
from signatures import jobs
from signatures.schedule import every_tick
from signatures.services import calls, documents

every_tick(jobs.sweep)
every_tick(documents.expire_overdue)
every_tick(calls.end_lost_calls)
