"""What was found of each step in a recorded interview. It is quick to import."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from compliance.engine.verdict import Verdict
from signatures.scripts import ScriptStep
from speech.audio import Samples


class Span(NamedTuple):
    start: float  # seconds into the recording
    end: float

    def overlap(self, other: "Span") -> float:
        return max(min(self.end, other.end) - max(self.start, other.start), 0)

    @property
    def seconds(self) -> float:
        return self.end - self.start


ANYWHERE = Span(0, math.inf)


class StepOutcome(StrEnum):
    DONE = "done"
    NOT_READ = "not_read"  # the text was not found, or not accepted
    NO_ANSWER = "no_answer"
    UNCLEAR_ANSWER = "unclear_answer"  # neither a yes nor a no
    REFUSED = "refused"


@dataclass(frozen=True)
class AgentTurn:
    span: Span
    heard: str = ""  # by the open recogniser, if there is one
    heard_by: str = ""


@dataclass(frozen=True)
class SignerTurn:
    span: Span
    samples: Samples
    verdict: Verdict


@dataclass(frozen=True)
class FoundStep:
    step: ScriptStep
    outcome: StepOutcome
    agent: AgentTurn | None = None
    signer: SignerTurn | None = None
    doubts: tuple[str, ...] = ()  # why an auditor must hear it

    @property
    def span(self) -> Span:
        """Of a step of which something was found."""
        spans = [turn.span for turn in (self.agent, self.signer) if turn]
        return Span(spans[0].start, max(span.end for span in spans))


@dataclass(frozen=True)
class Findings:
    steps: tuple[FoundStep, ...]
    doubts: tuple[str, ...] = ()  # those that belong to no one step

    @property
    def shortfall(self) -> FoundStep | None:
        """The step that stops the signature: a refusal if there is one, and otherwise the first."""
        undone = [each for each in self.steps if each.outcome is not StepOutcome.DONE]
        return min(undone, key=lambda each: each.outcome is not StepOutcome.REFUSED, default=None)


class SwappedChannelsError(ValueError):
    """The agent's texts are on the channel that was named as the signer's."""


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
