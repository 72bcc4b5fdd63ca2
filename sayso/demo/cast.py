"""What the demo's synthetic callers say."""

from dataclasses import dataclass
from pathlib import Path

from speech import audio

FOLDER = Path(__file__).parent / "audio"
SIGNER_VOICE = "john"
OTHER_VOICE = "cori"


@dataclass(frozen=True)
class Reading:
    name: str
    voice: str
    text: str  # as a partner would type it
    locale: str = "en-US"

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.wav"

    def samples(self) -> audio.Samples:
        return audio.load(self.path)


TENANCY = Reading(
    "tenancy",
    SIGNER_VOICE,
    "I have read the tenancy agreement for the apartment on Station Road, and I agree to pay the rent "
    "of $950 each month, and to keep the property in good condition while I live there.",
)
INSURANCE = Reading(
    "insurance",
    SIGNER_VOICE,
    "I confirm that the answers in my application for home insurance are true and complete, and I accept "
    "the yearly premium of $420, together with the conditions printed in the policy.",
)
BENEFIT = Reading(
    "benefit",
    OTHER_VOICE,
    "I declare that my household and my income have not changed since my last claim, and I promise to tell "
    "the benefits office about any change within 30 days after it happens.",
)
PAYMENT = Reading(
    "payment",
    OTHER_VOICE,
    "I authorize the company to send all my future payments to the new bank account shown in this document, "
    "and I understand that the old account will be closed at the end of the month.",
)
ELECTRICITY = Reading(
    "electricity",
    "em_alex",
    "He leído el contrato de electricidad para mi vivienda, y acepto pagar $121.50 cada mes, "
    "a partir del 1 de marzo, con las condiciones que aparecen en el documento.",
    "es-US",
)
MISREADING = Reading(
    "misreading",
    SIGNER_VOICE,
    "Hold on a moment, let me find my glasses, they were here on the kitchen table.",
)
WRONG_PAGE = Reading(
    "wrong-page",
    OTHER_VOICE,
    "Our offices are open on weekday mornings, and parking is available behind the library.",
)
YES = Reading("yes", SIGNER_VOICE, "Yes, I do.")
NO = Reading("no", SIGNER_VOICE, "No, thank you.")
NAME = Reading("name", SIGNER_VOICE, "My name is Demo Signer One.")
PROMISE = Reading("promise", SIGNER_VOICE, "I agree to pay $950 each month.")
READINGS = (TENANCY, INSURANCE, BENEFIT, PAYMENT, ELECTRICITY, MISREADING, WRONG_PAGE, YES, NO, NAME, PROMISE)
