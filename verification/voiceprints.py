"""Keeping voice samples up to today's engine, and choosing those that a signer is compared with."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from signatures.models import Signature, Withdrawal
from signatures.privacy import voice_consent
from signatures.services.steps import speech_of
from signatures.storage import vault
from speech import audio
from speech.transcript import Transcript
from verification.backfill import Backfill
from verification.caching import ExpiringCache
from verification.engine.analysis import Analysis
from verification.engine.fraud import search
from verification.engines import REBUILD, current_engine
from verification.models import VoiceSample

MAX_SAMPLES = 10  # the first, and the latest: a check costs the same however often someone signs
MAX_OTHERS = 200
_MEASURED_FIELDS = ("engine_version", "usable", "encrypted_analysis", "encrypted_vector", "changed_at")

_others = ExpiringCache[dict[UUID, Analysis]]()


@dataclass(frozen=True)
class Measured:
    samples: audio.Samples
    transcript: Transcript
    analysis: Analysis


def measure(sample: VoiceSample) -> Measured:
    """Analyse the sample's recording with today's engine, and fill the sample in. The caller saves it."""
    engine, reading = current_engine(), sample.signature.reading
    assert reading
    samples, transcript = speech_of(reading)
    analysis = engine.analyse(samples, transcript)
    vector = search.voice_vector(engine, analysis)

    def encrypted(what: str, plain: bytes) -> bytes:
        return vault.encrypt(plain, purpose=f"{what} {sample.signature_id}")

    sample.engine_version, sample.usable = engine.version, engine.unfit(analysis) is None
    sample.encrypted_analysis = encrypted("voice", analysis.to_bytes())
    sample.encrypted_vector = encrypted("vector", b"" if vector is None else vector.tobytes())
    return Measured(samples, transcript, analysis)


def rebuild(sample: VoiceSample) -> Analysis:
    """Measure a stored sample again. It is not saved if the signer has withdrawn their consent meanwhile."""
    analysis = measure(sample).analysis
    with transaction.atomic():
        voice_consent.lock_signer(sample.signer_id)
        if consented().filter(pk=sample.pk).exists():
            sample.save(update_fields=_MEASURED_FIELDS)
    return analysis


def consented() -> QuerySet[VoiceSample]:
    """Leaves out the samples that only a legal hold still keeps."""
    withdrawn = Withdrawal.objects.filter(signer=OuterRef("signer"), at__gte=OuterRef("created_at"))
    return VoiceSample.objects.filter(~Exists(withdrawn))


def outdated() -> QuerySet[VoiceSample]:
    return consented().exclude(engine_version=current_engine().version)


def analysis_of(sample: VoiceSample) -> Analysis:
    """Recordings outlive engines, so a sample that another version made is simply measured again."""
    if sample.engine_version != current_engine().version:
        return rebuild(sample)
    return Analysis.from_bytes(
        vault.decrypt(sample.encrypted_analysis, purpose=f"voice {sample.signature_id}")
    )


def trusted_ids(signer_id: UUID) -> list[UUID]:
    """The signatures whose samples make up the signer's voiceprint."""
    trusted = VoiceSample.objects.filter(signer_id=signer_id, trusted=True).values_list(
        "signature_id", flat=True
    )
    return list(dict.fromkeys([*trusted[:1], *reversed(trusted.reverse()[: MAX_SAMPLES - 1])]))


def analyses_of(signature_ids: list[UUID]) -> list[Analysis]:
    samples = VoiceSample.objects.filter(signature_id__in=signature_ids)
    analyses = [(analysis_of(sample), sample) for sample in samples]
    return [analysis for analysis, sample in analyses if sample.usable]


def other_signers(signature: Signature) -> list[Analysis]:
    """The newest references of the organisation's other signers, who stand for likely impostors."""
    version = current_engine().version
    references = VoiceSample.objects.of(signature.organisation_id).filter(
        trusted=True, is_reference=True, usable=True, engine_version=version
    )
    newest = references.exclude(signer=signature.signer_id).reverse().values_list("signer", "pk")
    wanted = dict(newest[:MAX_OTHERS]).values()
    # Decrypting them all again would cost nearly as much as the check itself.
    known = _others.get(whose := (signature.organisation_id, version)) or {}
    unread = references.filter(pk__in=set(wanted).difference(known))
    known |= {sample.pk: analysis_of(sample) for sample in unread}
    return list(_others.keep(whose, {pk: known[pk] for pk in wanted if pk in known}).values())


_backfill = Backfill(REBUILD, outdated, rebuild)
start_rebuilding, rebuild_one, queue_next = _backfill.start, _backfill.step, _backfill.queue_next
