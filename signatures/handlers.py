"""The record's own scheduled work."""

import signatures.evidence.handlers
import signatures.privacy.handlers  # noqa: F401 (importing these two registers them)
from signatures import embedded_database, jobs
from signatures.schedule import every_tick, now_and_then
from signatures.services import calls, documents

every_tick(jobs.sweep)
now_and_then(documents.expire_overdue)
now_and_then(calls.end_lost_calls)
now_and_then(embedded_database.checkpoint)
