"""One signature's folder in the bundle: its recordings, and the transcript that names them."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from signatures.evidence import references
from signatures.models import Attempt, EventKind, Recording, Signature
from signatures.services import preconditions, steps
from signatures.storage.files import HasFile
from signatures.viewing.sightings import seen_by

_OF_A_CALL = (
    *("id", "created_at", "recording", "route", "speaker", "consents", "ended_at", "outcome", "timeline"),
    *("caller", "from_signers_number", "attestation", "agent_id", "recorded_at"),
)


def summary_of(signature: Signature) -> dict[str, Any]:
    facts = ("id", "state", "signed_at", "manner", "second_hearing", "voice_check", "review")
    return {"name": signature.signer_name} | {fact: getattr(signature, fact) for fact in facts}


def folder_of(signature: Signature, folder: str) -> tuple[dict[str, HasFile], dict[str, Any]]:
    """Every sound by its name in the bundle, those of failed tries too, and the transcript."""
    recordings = dict(_recordings(signature, folder))
    names = {recording.pk: name for name, recording in recordings.items()}
    phrases = {f"{folder}/prompt-{each.number:02}.wav": each for each in preconditions.phrases_of(signature)}
    seen, relied_on = seen_by(signature), preconditions.turns_relied_on(signature)
    transcript = summary_of(signature) | {
        "signer": _on_file(signature),
        "statement": signature.statement,
        "steps": [_step(each, names) for each in steps.taken(signature)] if signature.has_script else [],
        "seen": vars(seen) | {"pages": sorted(seen.pages)},
        "references": list(map(references.described, references.references_of(signature))),
        "prompts": [{"text": phrase.text, "recording": name} for name, phrase in phrases.items()],
        "calls": [
            call | {"recording": names.get(call["recording"])} for call in signature.calls.values(*_OF_A_CALL)
        ],
        "turns": [_turn(each, names) | {"relied_on": each in relied_on} for each in signature.attempts.all()],
    }
    return {**recordings, **phrases}, transcript


def _recordings(signature: Signature, folder: str) -> Iterator[tuple[str, Recording]]:
    recordings = signature.recordings.select_related("attempt").order_by("created_at")
    for number, recording in enumerate(recordings, 1):
        content = recording.attempt.step if hasattr(recording, "attempt") else "whole-call"
        yield f"{folder}/{number:02}-{content}.wav", recording


def _on_file(signature: Signature) -> dict[str, Any]:
    """From the audit trail, because the signer's row may have been corrected since."""
    kinds = (EventKind.SIGNATURE_REQUESTED, EventKind.SIGNATURE_SIGNED)
    told = {each.kind: each.payload or {} for each in signature.events.filter(kind__in=kinds)}
    sent, signed = (told.get(kind, {}) for kind in kinds)
    return {
        "external_id": sent.get("signer"),
        "when_sent": sent.get("on_file"),
        "when_signed": signed.get("on_file"),
    }


def _step(taken: steps.TakenStep, names: Mapping[UUID, str]) -> dict[str, Any]:
    step, done = taken.step, taken.completed
    heard_in = None
    if done and done.call.recording_id and done.end > done.start:
        heard_in = {"recording": names[done.call.recording_id], "start": done.start, "end": done.end}
    return {
        "number": step.number,
        "kind": step.kind,
        "id": step.id,
        "text": step.text,
        "answer": taken.answer,
        "outcome": taken.outcome,
        "audio": heard_in,
    }


def _turn(attempt: Attempt, names: Mapping[UUID, str]) -> dict[str, Any]:
    facts = ("id", "created_at", "step", "script_step", "asked", "accepted", "reason", "words", "terms")
    return {fact: getattr(attempt, fact) for fact in facts} | {
        "call": attempt.call_id,
        "recording": names[attempt.recording_id],
        "heard": attempt.heard,
        "heard_by": attempt.heard_by,
        "second_hearing": attempt.second_hearing,
    }
