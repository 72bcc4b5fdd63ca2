"""A call's life in the record: it rings, is answered, finds its signature by access code, and ends."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from signatures import access_codes
from signatures.background import schedule
from signatures.errors import ConflictError
from signatures.models import Call, EventKind, Organisation, Recording, Signature, Speaker, Step
from signatures.services import origin
from signatures.services.progress import lock_signature
from signatures.storage import files
from signatures.storage.embedded_database import without_waiting_for_disk
from signatures.trail import audit
from speech import audio

ANSWER_WITHIN = timedelta(minutes=1)
HEARTBEAT_SECONDS = 10
LOST_AFTER = timedelta(seconds=45)  # with no heartbeat
LOST = "lost"
GUESSING_WINDOW = timedelta(hours=1)
WRONG_CODES_PER_WINDOW = 6
LONGEST_LENDER = 5 * 60  # seconds. Playing a turn that borrows from a recording means reading all of that.


class CodeReplacedError(ConflictError):
    """The old code may have gone to the wrong person, so whoever came with it can change nothing."""

    def __init__(self) -> None:
        super().__init__("The signer's access code was replaced meanwhile, so nothing was changed.")


def ring(*, route: str, carrier_id: str, caller: str = "", dialled: str = "", attestation: str = "") -> Call:
    """The call that the carrier announces. A repeated announcement gives the same call."""
    details = {"caller": caller, "dialled": dialled, "attestation": attestation}
    return Call.objects.get_or_create(route=route, carrier_id=carrier_id, defaults=details)[0]


def answer(call_id: UUID) -> bool:
    """True for the first connection that claims the call in time, and for no other."""
    now = timezone.now()
    ringing = Call.objects.filter(pk=call_id, answered_at=None, created_at__gt=now - ANSWER_WITHIN)
    return bool(ringing.update(answered_at=now, alive_at=now))


@transaction.atomic
def connect(call_id: UUID, code: str) -> Signature | None:
    """Tie the call to the signature that has this code, or count a wrong code against the caller."""
    if (found := access_codes.find(code)) is None:
        Call.objects.filter(pk=call_id).update(wrong_codes=F("wrong_codes") + 1, guesser=_guesser(call_id))
        return None
    if agent := origin.agent_for(found):
        Call.objects.filter(pk=call_id).update(**agent)
    return attach(call_id, found.pk, found.code_digest)


@transaction.atomic
def attach(call_id: UUID, signature_id: UUID, code_digest: str | None = None) -> Signature:
    call, signature = Call.objects.filter(pk=call_id), lock_with_code(signature_id, code_digest)
    details = call.values("route", "carrier_id", "caller", "attestation", "agent_id").get()
    is_theirs = origin.is_number_on_file(details["caller"], signature)
    call.update(signature=signature, code_digest=signature.code_digest, from_signers_number=is_theirs)
    note_help_line(call_id, signature.organisation, is_test=signature.document.is_test)
    audit.record(EventKind.CALL_CONNECTED, signature, call=call_id, from_signers_number=is_theirs, **details)
    return signature


def note_help_line(call_id: UUID, organisation: Organisation, *, is_test: bool) -> None:
    """The access code has shown whose caller this is. A test rings nobody."""
    Call.objects.filter(pk=call_id).update(help_line="" if is_test else organisation.help_line)


def is_guessing(call_id: UUID) -> bool:
    """Whether this caller's number has keyed many wrong codes lately.

    Numbers are shared and can be forged, so such a caller is slowed down, and a right code still works.
    """
    lately = Call.objects.filter(guesser=_guesser(call_id), created_at__gt=timezone.now() - GUESSING_WINDOW)
    return lately.aggregate(wrong=Sum("wrong_codes", default=0))["wrong"] >= WRONG_CODES_PER_WINDOW


def forget_guessers() -> None:
    # "Greater than" can use the index, so the calls that have no hash are not read.
    Call.objects.filter(guesser__gt="", created_at__lte=timezone.now() - GUESSING_WINDOW).update(guesser="")


def _guesser(call_id: UUID) -> str:
    return access_codes.guesser_of(caller_of(call_id))


def caller_of(call_id: UUID) -> str:
    return Call.objects.values_list("caller", flat=True).get(pk=call_id)


@transaction.atomic
def note_consent(
    call_id: UUID, *, consents: dict[str, bool], speaker: Speaker = Speaker.SIGNER, **evidence: Any
) -> None:
    signature = lock_signature_of(call_id)
    Call.objects.filter(pk=call_id).update(consents=consents, speaker=speaker)
    audit.record(
        EventKind.CALL_CONSENTED, signature, call=call_id, consents=consents, speaker=speaker, **evidence
    )


@transaction.atomic
def note_timeline(call_id: UUID, timeline: list[dict[str, Any]]) -> None:
    """As far as it goes before signing, which must know of its doubts and of sounds between turns."""
    lock_signature_of(call_id)
    Call.objects.filter(pk=call_id).update(timeline=timeline)


@transaction.atomic
def end(call_id: UUID, outcome: str) -> None:
    """A call ends once, unless it was wrongly given up for lost."""
    call = Call.objects.filter(pk=call_id)
    signature_id = call.values_list("signature", flat=True).first()
    signature = lock_signature(signature_id) if signature_id else None
    call.filter(signature=None).update(caller="")  # no signer's erasure or export could find it
    unsettled = call.filter(Q(ended_at=None) | Q(outcome=LOST)).exclude(outcome=outcome)
    if unsettled.update(ended_at=timezone.now(), outcome=outcome) and signature:
        audit.record(EventKind.CALL_ENDED, signature, call=call_id, outcome=outcome)


def keep_recording(call_id: UUID, sound: audio.Samples, timeline: list[dict[str, Any]]) -> None:
    """Store the whole call, unless the caller never agreed to its recording."""
    call = Call.objects.filter(pk=call_id)
    if not call.get().consents.get("recording"):
        return
    with recording_of(call_id, sound, holds_turns=True) as recording:
        call.update(recording=recording, timeline=timeline)
        audit.record(
            EventKind.CALL_RECORDED,
            recording.signature,
            call=call_id,
            sha256=recording.sha256,
            timeline=timeline,
        )


@contextmanager
def recording_of(call_id: UUID, sound: audio.Samples, *, holds_turns: bool = False) -> Iterator[Recording]:
    """Store audio first, and then run the block in a transaction, with the call's signature locked.

    Sound that the call has already stored is not stored again. That is in its turns if this `holds_turns`,
    and otherwise in the whole recording, which an upload stores first.
    """
    if holds_turns:
        joined = (Step.REPETITION, Step.POOLED)
        earlier = Recording.objects.filter(attempt__call=call_id).exclude(attempt__step__in=joined)
    else:
        earlier = Recording.objects.filter(call=call_id, seconds__lte=LONGEST_LENDER)
    held = list(earlier.order_by("created_at"))
    with files.storing_sound(sound, folder="recordings", holding=held) as stored, transaction.atomic():
        signature = lock_signature(Signature.objects.values_list("pk", flat=True).get(calls=call_id))
        if held and earlier.count() < len(held):
            raise ConflictError("The call's recordings were erased meanwhile.")
        yield Recording.objects.create(
            organisation_id=signature.organisation_id,
            signature=signature,
            seconds=audio.seconds(sound),
            **asdict(stored),
        )


def keep_alive(call_ids: Collection[UUID]) -> None:
    """The heartbeat of the process that holds these calls."""
    with without_waiting_for_disk():
        Call.objects.filter(pk__in=call_ids, ended_at=None).update(alive_at=timezone.now())


def lost_calls() -> QuerySet[Call]:
    """Those that have not ended, and that no process is holding any more."""
    since = timezone.now() - LOST_AFTER
    return Call.objects.filter(ended_at=None, created_at__lt=since).exclude(alive_at__gte=since)


def end_lost_calls() -> bool:
    return schedule.process_batch(lost_calls(), lambda call_id: end(call_id, LOST))


def lock_signature_of(call_id: UUID) -> Signature:
    """Whatever a caller changes, they change through this. Raises CodeReplacedError."""
    return lock_with_code(*Call.objects.values_list("signature", "code_digest").get(pk=call_id))


def lock_with_code(signature_id: UUID, code_digest: str | None) -> Signature:
    """Lock a signature for whoever came with this code or its link. None is for someone who needs neither."""
    signature = lock_signature(signature_id)
    if code_digest not in (None, signature.code_digest):
        raise CodeReplacedError
    return signature
