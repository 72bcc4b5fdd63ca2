from enum import StrEnum


class Standing(StrEnum):
    """Whether a caller may go on with a signature."""

    OPEN = "open"
    COOLING_OFF = "cooling_off"
    SIGNED = "already_signed"
    CLOSED = "closed"
