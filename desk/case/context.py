"""Gathering all that the case page shows, in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Prefetch

from compliance.engine.statement import StatementError
from compliance.statements import parse_statement
from desk.case.marking import Comparison, Mark, compare, mark_up
from desk.case.score import score_picture
from desk.case.shared_words import Pair, Turn, shared_words
from signatures.models import Attempt, Signature, Signer, Step
from signatures.models.calls import ANSWERS, READINGS
from signatures.services import steps
from signatures.services.steps import TakenStep
from speech.transcript import Transcript
from verification.fraud import watchlist

MOST_REFERENCES = 3
HISTORY = 8
CALLS = 10


@dataclass(frozen=True)
class Voice:
    label: str
    signature: Signature
    pairs: list[Pair]  # the words that it shares with the signature under review


def case_context(signature: Signature) -> dict[str, Any]:
    suspected = [key for each in signature.voice_details.get("fraud", []) for key in each["matches"][:3]]
    earlier = _earlier_voices(signature, suspected)
    turns = _turns([signature, *earlier.values()])
    voices = [
        Voice(label, other, shared_words(turns[signature.signed_in_id], turns[other.signed_in_id]))
        for label, other in earlier.items()
    ]
    others = Signature.objects.filter(signer=signature.signer_id).exclude(pk=signature.pk)
    attempts = Prefetch("attempts", Attempt.objects.select_related("recording").defer("terms"))
    calls = signature.calls.select_related("recording").prefetch_related(attempts).order_by("-created_at")
    passed = signature.attempts.filter(call=signature.signed_in_id, accepted=True).select_related("recording")
    comparisons = [compare(attempt) for attempt in signature.attempts.filter(second_hearing__isnull=False)]
    return {
        "signature": signature,
        "references": voices,
        "comparisons": comparisons,
        "steps": [
            (taken, [each for each in comparisons if _is_shown(each, taken)]) for taken in _steps(signature)
        ],
        "marks": _marks(signature),
        "score": score_picture(signature.voice_details),
        "lookalikes": Signer.objects.of(signature.organisation_id).filter(pk__in=suspected),
        "watchlisted": watchlist.voices(signature.organisation_id).filter(signature=signature).exists(),
        "history": others.select_related("document", "signed_in").order_by("-created_at")[:HISTORY],
        "calls": calls[:CALLS],
        "repeated": passed.filter(script_step=None).exclude(step=Step.POOLED)
        if signature.has_script
        else passed.exclude(step__in=READINGS),
    }


def _steps(signature: Signature) -> list[TakenStep]:
    if not signature.has_script:
        return []
    return steps.taken(signature) or [TakenStep(step, None, []) for step in signature.steps]


def _is_shown(comparison: Comparison, taken: TakenStep) -> bool:
    """An answer's transcript is in the step's outcome, so it is set out only where it differs."""
    attempt = comparison.attempt
    return attempt in taken.attempts and (attempt.step not in ANSWERS or bool(attempt.differences))


def _earlier_voices(signature: Signature, suspected: list[str]) -> dict[str, Signature]:
    """The first and the latest recordings that this voice was compared with, and any that it may replay."""
    compared = signature.voice_details.get("compared_with", [])
    references = compared[:1] + compared[1:][1 - MOST_REFERENCES :]
    heard = Signature.objects.of(signature.organisation_id).filter(pk__in=references + suspected[:1])
    voices = heard.exclude(reading=None).select_related("document", "reading__recording", "signed_in")
    labelled = {}
    for number, voice in enumerate(voices.order_by("signed_at"), 1):
        label = f"Reference {number}" if len(references) > 1 else "Reference"
        labelled[_replay_label(signature, voice) if str(voice.pk) in suspected[:1] else label] = voice
    return labelled


def _replay_label(signature: Signature, other: Signature) -> str:
    if other.signer_id == signature.signer_id:
        return "Possible original"
    return f"Possibly the same recording, signed as {other.signer_name}"


def _turns(signatures: list[Signature]) -> defaultdict[UUID | None, list[Turn]]:
    """The speech that each signature rests on, by call."""
    readings = {signature.reading_id for signature in signatures}
    turns = defaultdict(list)
    for attempt in Attempt.objects.filter(call__in=[signature.signed_in_id for signature in signatures]):
        if attempt.accepted or attempt.pk in readings:
            turns[attempt.call_id].append((attempt.recording_id, Transcript.from_json(attempt.words).words))
    return turns  # type: ignore[return-value]


def _marks(signature: Signature) -> list[Mark]:
    """Empty where no recogniser followed the words, as in another language."""
    reading = signature.reading
    if reading is None or not (reading.step == Step.STATEMENT or reading.content_total):
        return []
    try:
        statement = parse_statement(signature.statement, signature.locale)
    except StatementError:
        return []
    missed = [number for number, term in enumerate(reading.terms) if not term["heard"]]
    if reading.step == Step.REPETITION:  # each phrase numbered its own terms
        texts = {reading.terms[number]["text"] for number in missed}
        missed = [n for n in range(statement.term_count) if " ".join(statement.term(n).words) in texts]
    return mark_up(statement, Transcript.from_json(reading.words).words, missed)
