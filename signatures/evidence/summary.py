"""One signature in a few lines: when and how it was given, and whether anything was in doubt."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from signatures.evidence.account import Row, moment, step_label, voice_result
from signatures.models import EventKind, HearingOutcome, Signature, Speaker, VoiceCheck
from signatures.reviews.flagging import SAMPLED
from signatures.services import steps
from signatures.services.origin import seems_forged
from signatures.viewing.sightings import seen_by


def summary_of(signature: Signature) -> Iterator[Row]:
    yield _("Signed"), moment(signature.signed_at)
    yield _("How"), f"{signature.get_manner_display()}."
    yield _("In doubt"), "\n".join(doubts_about(signature)) or _("Nothing. No check raised a doubt.")
    yield _("The document"), "\n".join(_sightings(signature))
    yield _("Voice"), voice_result(signature)
    if signature.has_script:
        for each in steps.taken(signature):
            yield step_label(each), f"{each.step.text}\n{each.outcome}"
    else:
        yield _("Statement"), signature.statement


def doubts_about(signature: Signature) -> Iterator[str]:
    """Only what the certificate's detail also tells. An impostor must not learn what gave them away."""
    call = signature.signed_in
    assert call
    if call.speaker != Speaker.SIGNER:
        yield _("Someone other than the signer spoke.")
    if signature.second_hearing == HearingOutcome.DIFFERS:
        yield _("Software heard words that differ from those asked for.")
    if signature.second_hearing == HearingOutcome.UNHEARD:
        yield _("The words could not be checked a second time.")
    if signature.voice_check in (VoiceCheck.MISMATCH, VoiceCheck.INCONCLUSIVE):
        yield _("The voice check did not find a match.")
    if call.completed_steps.exclude(doubt="").exists():
        yield _("A step of the script was not taken as written.")
    if seems_forged(call):
        yield _("The carrier's attestation of the caller's number failed.")
    if not call.recording:
        yield _("The recording of the whole call was lost.")
    if signature.supersedes:
        yield _("An earlier signature of this document was not accepted, and this one took its place.")
    if _was_flagged_for_cause(signature) and (review := signature.reviews.last()):
        yield _("It was held for an auditor, who confirmed it on %(when)s.") % {
            "when": moment(review.created_at)
        }


def _was_flagged_for_cause(signature: Signature) -> bool:
    """A match that chance alone sent to review was never in doubt."""
    flags = signature.events.filter(kind=EventKind.SIGNATURE_FLAGGED).values_list("payload", flat=True)
    return any((flag or {}).get("reasons") != [SAMPLED] for flag in flags)


def _sightings(signature: Signature) -> Iterator[str]:
    seen = seen_by(signature)
    if seen.shown_at:
        facts = {"pages": _ranges(seen.pages), "all": seen.page_count, "when": moment(seen.shown_at)}
        yield _("Pages shown: %(pages)s of %(all)s. They were on the signing page from %(when)s.") % facts
    if seen.downloaded_at:
        yield _("Downloaded from the signing page on %(when)s.") % {"when": moment(seen.downloaded_at)}
    if not (seen.shown_at or seen.downloaded_at):
        yield _(
            "Sayso has NO record that it was shown to the signer or downloaded before they signed. "
            "They may have had it in another way."
        )


def _ranges(numbers: Iterable[int]) -> str:
    runs = ([n for _at, n in run] for _key, run in groupby(enumerate(sorted(numbers)), lambda x: x[1] - x[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
