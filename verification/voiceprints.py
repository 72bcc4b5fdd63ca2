"""Keeping voice samples, and choosing those that a signer is compared with."""

from uuid import UUID

from signatures import files, vault
from signatures.models import Attempt, Signature
from speech import audio
from speech.transcript import Transcript
from verification.engine.analysis import Analysis
from verification.engines import current_engine
from verification.models import VoiceSample

MAX_SAMPLES = 10  # the first, and the latest: a check costs the same however often someone signs
MAX_OTHERS = 200


def speech_of(attempt: Attempt) -> tuple[audio.Samples, Transcript]:
    return audio.decode(files.read(attempt.recording)), Transcript.from_json(attempt.words)


def measure(sample: VoiceSample) -> Analysis:
    """Analyse the sample's recording with today's engine, and fill the sample in. The caller saves it."""
    engine, reading = current_engine(), sample.signature.reading
    assert reading
    analysis = engine.analyse(*speech_of(reading))
    sample.engine_version, sample.usable = engine.version, engine.unfit(analysis) is None
    sample.encrypted_analysis = vault.encrypt(analysis.to_bytes(), purpose=f"voice {sample.signature_id}")
    return analysis


def rebuild(sample: VoiceSample) -> Analysis:
    analysis = measure(sample)
    sample.save(update_fields=["engine_version", "usable", "encrypted_analysis"])
    return analysis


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
    """The newest references of the organisation's other signers, who show what an impostor would sound like."""
    references = VoiceSample.objects.of(signature.organisation_id).filter(
        trusted=True, is_reference=True, usable=True, engine_version=current_engine().version
    )
    return [
        analysis_of(each) for each in references.exclude(signer=signature.signer_id).reverse()[:MAX_OTHERS]
    ]
