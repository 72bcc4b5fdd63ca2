"""What a caller's turn of speech comes to."""

from dataclasses import dataclass, field
from typing import Any

from compliance.engine.verdict import Reason, Verdict
from signatures.models import Step
from signatures.models.calls import Doubt
from speech.audio import Floats, Samples
from speech.hmm.word_hmms import Words
from verification.engine.analysis import Analysis


@dataclass(frozen=True)
class Reply:
    """A turn whose words have been judged, which the record can keep as an attempt."""

    step: Step
    asked: str
    verdict: Verdict
    samples: Samples
    doubt: Doubt | None = None
    scores: dict[str, Any] = field(default_factory=dict)
    asks_to_hear: bool = False  # the statement, in place of reading it

    @property
    def is_silent(self) -> bool:
        return self.verdict.reason is Reason.NO_SPEECH

    @property
    def has_poor_sound(self) -> bool:
        return self.verdict.reason in (Reason.TOO_QUIET, Reason.TOO_NOISY)


@dataclass(frozen=True, eq=False)
class VoiceReply:
    """A turn that was measured for an enrolment or a check. It may be a secret, so it is never an attempt."""

    words: Words
    samples: Samples
    analysis: Analysis
    has_wrong_words: bool = False

    @property
    def is_silent(self) -> bool:
        return not self.analysis.statistics

    @property
    def frames(self) -> Floats:
        return self.analysis.statistics["frames"]
