"""What a fraud check reports. It flags a signature for an auditor, and never rejects one."""

from dataclasses import dataclass
from enum import StrEnum


class Check(StrEnum):
    REPLAY = "replay"
    SECOND_VOICE = "second_voice"
    DIGITS_VOICE = "digits_voice"
    ANSWER_VOICE = "answer_voice"
    OTHER_SIGNER = "other_signer"
    WATCHLIST = "watchlist"


@dataclass(frozen=True)
class Suspicion:
    check: Check
    reason: str
    score: float  # higher is more suspicious
    threshold: float
    matches: tuple[str, ...] = ()  # the caller's keys of the recordings or voices concerned, likeliest first
