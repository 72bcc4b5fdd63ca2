"""What partners send."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

MAX_SIGNERS = 50


def _storable(text: str) -> str:
    if any(
        unicodedata.category(character) in ("Cc", "Cs") and character not in "\t\r\n" for character in text
    ):
        raise ValueError("Control characters are not allowed")
    return unicodedata.normalize("NFC", text)


Text = Annotated[str, AfterValidator(_storable)]
Label = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_storable)]


class Request(BaseModel):
    # A misspelt field must not be dropped in silence.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class SignerIn(Request):
    external_id: Label = Field(
        description="Your own id for this person. Use the same one each time they sign."
    )
    name: Label
    phone: Text | None = Field(None, examples=["+1 202 555 0143"])
    statement: Text | None = Field(None, description="Replaces the document's statement for this signer.")


class DocumentIn(Request):
    title: Label
    statement: Text = Field(
        description="What each signer reads aloud. Words in [brackets] must be heard exactly.",
        examples=["I have read the tenancy agreement, and I agree to pay the rent of $950 each month."],
    )
    signers: list[SignerIn] = Field(min_length=1, max_length=MAX_SIGNERS)
    expires_at: AwareDatetime | None = Field(None, description="By default, 30 days from now.")


class VoidIn(Request):
    reason: Label
