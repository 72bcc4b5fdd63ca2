"""What the voice check holds about a signer. Cohorts are drawn from these samples, and keep no copy."""

from signatures.privacy.holdings import Holding
from verification.models import VoiceSample

HOLDINGS = (
    Holding(
        "voice samples",
        VoiceSample,
        signer="signer",
        document="signature__document",
        exported=("signature_id", "created_at", "engine_version", "trusted", "is_reference"),
        voice_last_used="created_at",  # each check against a voiceprint adds a sample to it
        set_aside={"trusted": False, "usable": False},
    ),
)
