"""The result of a signature's second hearing. It comes before the voice check, which waits for it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any
from uuid import UUID

from django.db import transaction

from signatures.doubts import doubt_remains
from signatures.models import EventKind, HearingOutcome, Signature, Step
from signatures.reviews import flagging
from signatures.services import preconditions
from signatures.services.progress import advance, lock_signature
from signatures.trail import audit

MOST_CAUSES = 5  # in the reason; the attempts have them all


@dataclass(frozen=True)
class HearingReport:
    """What an open recogniser made of one attempt, as plain data."""

    recogniser: str
    written: list[str]  # the parts of what was asked, which the differences index
    words: list[dict[str, Any]]
    differences: list[dict[str, Any]]
    is_plain: bool  # nothing was heard but what was asked
    answer: str = ""  # to a question, as it is given back


@transaction.atomic
def record_hearing(
    signature_id: UUID, reports: Mapping[UUID, HearingReport], objections: Sequence[str] = ()
) -> None:
    """Store each attempt's report. A difference flags the signature, and so does a doubt that remains.

    `objections` are reasons for review, from what was said between turns.
    """
    signature = lock_signature(signature_id)
    if signature.second_hearing != HearingOutcome.QUEUED:
        return
    attempts = list(signature.attempts.filter(pk__in=reports))
    ids = {step.number: step.id for step in signature.steps}
    for attempt in attempts:
        attempt.second_hearing = asdict(reports[attempt.pk])
        attempt.save(update_fields=["second_hearing"])
        if attempt.step == Step.OPEN_ANSWER and (name := ids.get(attempt.script_step or 0)):
            signature.answers[name] = reports[attempt.pk].answer
    causes = [
        f"in step {attempt.script_step}, {cause}" if signature.has_script and attempt.script_step else cause
        for attempt in attempts
        for cause in attempt.causes
    ]
    reasons = [_reason_for(causes, "script" if signature.has_script else "statement")] if causes else []
    if any(
        doubt_remains(may_have_objected=each.may_have_objected, is_plain=reports[each.pk].is_plain)
        for each in attempts
    ):
        reasons.append(preconditions.OBJECTION)
    reasons += objections
    turns = [
        {"attempt": each.pk, "heard": each.heard, "heard_by": each.heard_by, "differences": each.causes}
        for each in attempts
    ]
    _conclude(signature, HearingOutcome.DIFFERS if causes else HearingOutcome.AGREES, reasons, turns=turns)


@transaction.atomic
def record_no_hearing(signature_id: UUID, reason: str) -> None:
    """Leave the words, and any doubt from the call, to an auditor."""
    signature = lock_signature(signature_id)
    if signature.second_hearing == HearingOutcome.QUEUED:
        doubted = any(attempt.may_have_objected for attempt in preconditions.turns_to_hear_again(signature))
        _conclude(
            signature, HearingOutcome.UNHEARD, [reason, preconditions.OBJECTION] if doubted else [reason]
        )


def _conclude(signature: Signature, outcome: HearingOutcome, reasons: Sequence[str], **details: Any) -> None:
    if not signature.statement:  # erased meanwhile
        outcome, reasons, details = HearingOutcome.UNHEARD, [], {}
    signature.second_hearing = outcome
    signature.save(update_fields=["second_hearing", "answers"])
    audit.record(EventKind.SIGNATURE_HEARD, signature, outcome=outcome, **details)
    if reasons:
        flagging.flag(signature, reasons)
    advance(signature.document)


def _reason_for(causes: list[str], wording: str) -> str:
    more = f"; and {len(causes) - MOST_CAUSES} more" if len(causes) > MOST_CAUSES else ""
    return f"The second hearing differs from the {wording}: {'; '.join(causes[:MOST_CAUSES])}{more}."
