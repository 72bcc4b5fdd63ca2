"""What the current thread or task is working on, so that every log line can say so."""

import logging
from contextvars import ContextVar

call_id: ContextVar[str | None] = ContextVar("call_id", default=None)
job: ContextVar[str | None] = ContextVar("job", default=None)


def add_context(record: logging.LogRecord) -> bool:
    for variable in (call_id, job):
        if value := variable.get():
            setattr(record, variable.name, value)
    return True
