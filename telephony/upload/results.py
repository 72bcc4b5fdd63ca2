"""What the sender is told of an upload."""

from typing import Any

from compliance.engine.verdict import Reason
from compliance.interview.findings import FoundStep, Span, StepOutcome
from signatures.scripts import RECITALS
from telephony.upload.word_check import HeardUpload

Result = dict[str, Any]

EXPLANATIONS: dict[str, str] = {
    Reason.ACCEPTED: "The reading was accepted. The second hearing and the voice check follow.",
    Reason.NO_SPEECH: "No speech heard.",
    Reason.TOO_QUIET: "The speech is too quiet to check.",
    Reason.TOO_NOISY: "There is too much noise to check the speech.",
    Reason.STOPPED_EARLY: "Only the beginning of the statement was heard.",
    Reason.TERM_MISSED: "A term of the statement was not heard.",
    Reason.NEGATION: "A “not” was added or dropped.",
    Reason.REFUSAL: "The speaker seemed to refuse.",
    StepOutcome.NOT_READ: "Its text was not found in the recording.",
    StepOutcome.NO_ANSWER: "The signer gave no answer.",
    StepOutcome.UNCLEAR_ANSWER: "The answer was neither a plain yes nor a plain no.",
}
_EVERY_STEP = "Every step was found. The second hearing and the voice check follow."


def result_of(heard: HeardUpload, offset: float) -> Result:
    """`offset` is where in the sender's file the part that was heard begins."""
    findings = heard.findings
    steps, shortfall = findings.steps, findings.shortfall
    reason = _reason_for(shortfall) if shortfall else Reason.ACCEPTED
    detail = EXPLANATIONS.get(reason, "What was said is not the statement.")
    if len(steps) > 1 or steps[0].step.kind not in RECITALS:
        detail = f"Step {shortfall.step.number}: {detail}" if shortfall else _EVERY_STEP
    readings = [each.signer.verdict for each in steps if each.signer and each.step.kind in RECITALS]
    return {
        "signed": shortfall is None,
        "reason": reason,
        "detail": detail,
        "matched": " ".join(verdict.transcript.text for verdict in readings),
        "missed_terms": [term.text for verdict in readings for term in verdict.terms if not term.heard],
        "seconds_lost": heard.kept.seconds_lost,
        "steps": [_step(each, offset) for each in steps],
        "doubts": [*(doubt for each in steps for doubt in each.doubts), *findings.doubts],
    }


def failure(detail: str) -> Result:
    return {"signed": False, "detail": detail}


def _reason_for(found: FoundStep) -> str:
    if found.signer and found.outcome is not StepOutcome.UNCLEAR_ANSWER:
        return found.signer.verdict.reason
    return found.outcome


def _step(found: FoundStep, offset: float) -> Result:
    def times(span: Span) -> Result:
        return {"start": round(span.start + offset, 2), "end": round(span.end + offset, 2)}

    agent, signer = found.agent, found.signer
    return {
        "number": found.step.number,
        "outcome": found.outcome,
        "agent": agent and times(agent.span) | {"heard": agent.heard},
        "signer": signer and times(signer.span) | {"answer": signer.verdict.answer},
    }
