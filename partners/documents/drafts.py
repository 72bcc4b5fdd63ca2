"""What a partner or a member of staff asks to have sent, checked for form."""

import unicodedata
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from django.core import exceptions, validators
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from partners.documents import variables
from partners.messages import smtp
from signatures.errors import InvalidError
from signatures.places import Places
from signatures.scripts import StepKind
from signatures.text import is_blank, without_invisibles

MAX_SIGNERS = 50
MAX_FIELDS, LONGEST_FIELD_VALUE = 1000, 5000
QUESTION_ID = "[A-Za-z][A-Za-z0-9_.-]{0,63}"
MAX_STEPS = 40
STATEMENT = "I have read the tenancy agreement, and I agree to pay the rent of $950 each month."


def storable(text: str) -> str:
    if not text.isprintable() and any(
        unicodedata.category(character) in ("Cc", "Cs") and character not in "\t\r\n" for character in text
    ):
        raise ValueError("Control characters are not allowed")
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError("A character has been lost to a wrong encoding. Send the text as UTF-8")
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _label(text: str) -> str:
    if is_blank(storable(text)):
        raise ValueError("This cannot be blank")
    return one_line(text)


def as_id(text: str) -> str:
    """Two ids that look the same are the same."""
    return one_line(without_invisibles(text))


def _whole(value: Any) -> Any:
    """JSON has one kind of number, and many programs write 1018 as 1018.0."""
    if not (isinstance(value, float) and value.is_integer()):
        return value
    if abs(value) >= 2**53:
        raise ValueError("A number this long has lost its last digits. Send the id as a string")
    return int(value)


def _address(text: str) -> str:
    try:
        if text:
            validators.validate_email(text)
            smtp.in_ascii(text)
    except (exceptions.ValidationError, smtp.MailError):
        raise ValueError("This is not an email address") from None
    return storable(text)


def _field_value(value: Any) -> str | bool:
    if isinstance(value, bool):
        return value
    if not isinstance(value, str | int | float):
        raise ValueError("A field takes a text, or true or false")
    if len(text := str(value).strip()) > LONGEST_FIELD_VALUE:
        raise ValueError(f"A field takes at most {LONGEST_FIELD_VALUE:,} characters")
    return storable(text)


def _in_range(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 3000:
        raise ValueError("The year must be from 1970 to 2999")
    return moment.astimezone(UTC)


ChannelName = Literal["email", "sms"]  # spelt out, because an upload has a Channel in the OpenAPI document
Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]
Text = Annotated[str, AfterValidator(storable)]
Label = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_label)]
ExternalId = Annotated[Label, AfterValidator(as_id), BeforeValidator(_whole)]
Value = Annotated[str, Field(max_length=500), AfterValidator(storable)]
Phone = Annotated[str, Field(max_length=50, examples=["+1 202 555 0143"]), AfterValidator(storable)]
Email = Annotated[str, Field(max_length=254, examples=["signer@example.org"]), AfterValidator(_address)]
Language = Annotated[
    str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$", max_length=20, examples=["en"])
]
Metadata = Annotated[
    dict[Label, Value],
    Field(
        max_length=20, description="Comes back with the document and its events.", examples=[{"unit": "4B"}]
    ),
]

Points = Annotated[float, Field(ge=0, le=100_000)]
FieldName = Annotated[
    str, StringConstraints(strip_whitespace=False, max_length=500), AfterValidator(storable)
]
Fields = Annotated[
    dict[FieldName, Annotated[str | bool, BeforeValidator(_field_value)]],
    Field(max_length=MAX_FIELDS, examples=[{}]),
]


class Draft(BaseModel):
    # A misspelt field must not be dropped in silence.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class StepDraft(Draft):
    """One step of a script. It has just one of `say`, `ask`, `key`, `repeat` and `read`."""

    say: Text | None = Field(None, description="A notice, which is played to its end.")
    ask: Text | None = Field(None, description="A question.")
    answer: Literal["yes", "yes_or_no", "name", "today", "free"] | None = Field(
        None, description="With `ask`: what the signer must answer."
    )
    id: str | None = Field(
        None,
        pattern=rf"^{QUESTION_ID}$",
        description="With `ask`: the name under which the answer comes back. `yes_or_no` needs one.",
    )
    key: Text | None = Field(None, description="A request to key in a secret.")
    equals: Value | None = Field(
        None, repr=False, description="With `key`: its 4 to 20 digits. They are never shown again."
    )
    repeat: Text | None = Field(None, description="Words that the signer hears and repeats, in phrases.")
    read: Text | None = Field(None, description="Words that the signer reads aloud.")

    @model_validator(mode="after")
    def _is_one_step(self) -> Self:
        if len(self._texts) != 1:
            raise ValueError("A step has just one of say, ask, key, repeat and read")
        if (self.ask is None) != (self.answer is None):
            raise ValueError("An ask step needs an answer, and no other step takes one")
        if (self.key is None) != (self.equals is None):
            raise ValueError("A key step needs equals, and no other step takes it")
        if self.id and self.ask is None:
            raise ValueError("Only an ask step takes an id")
        if self.answer == "yes_or_no" and not self.id:
            raise ValueError("A yes_or_no question needs an id, under which its answer comes back")
        return self

    @property
    def _texts(self) -> dict[str, str]:
        return self.model_dump(include={"say", "ask", "key", "repeat", "read"}, exclude_none=True)

    @property
    def kind(self) -> StepKind:
        return StepKind(self.answer or next(iter(self._texts)))

    @property
    def text(self) -> str:
        return next(iter(self._texts.values()))


Steps = Annotated[list[StepDraft], Field(min_length=1, max_length=MAX_STEPS)]


class PlaceDraft(Draft):
    """Just one of `field`, `anchor` and `box` says where it is. The `field` of a stored place comes first."""

    field: FieldName | None = Field(None, description="A signature field or a text field of the PDF.")
    anchor: Label | None = Field(None, description="Text on the page, such as the caption of a line.")
    occurrence: int | None = Field(None, ge=1, description="With `anchor`: which one, if there are several.")
    page: int | None = Field(None, ge=1, description="From 1. A `box` needs it, and it narrows an `anchor`.")
    box: list[Points] | None = Field(
        None,
        min_length=4,
        max_length=4,
        description="Left, top, width and height, in points from the top left of the page as it is shown.",
    )

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if bool(self.anchor) == bool(self.field or self.box):
            raise ValueError("A place is a field's name, an anchor, or a page and a box")
        if not self.anchor and bool(self.page) != bool(self.box):
            raise ValueError("A box and its page go together")
        if self.occurrence and not self.anchor:
            raise ValueError("Only an anchor takes an occurrence")
        return self


def _named(place: Any) -> Any:
    return {"field": place} if isinstance(place, str) else place


GivenPlace = Annotated[PlaceDraft, BeforeValidator(_named, json_schema_input_type=str | PlaceDraft)]


class PlacesDraft(Draft):
    """Where one signer signs."""

    signature_field: GivenPlace | None = Field(
        None,
        description="Where their mark goes. A string names a field, or an anchor if the PDF has none.",
        examples=[None],
    )
    date_field: GivenPlace | None = Field(
        None, description="Where the date of signing goes.", examples=[None]
    )
    answer_fields: dict[FieldName, Annotated[str, Field(pattern=rf"^{QUESTION_ID}(=yes|=no)?$")]] = Field(
        {},
        max_length=MAX_FIELDS,
        description="Fields that their answers fill at sealing, each with a question's `id`. "
        "With `id=yes` or `id=no`, the field is ticked for that answer.",
        examples=[{}],
    )

    def places(self) -> Places:
        return Places(**self.model_dump(include=PLACE_KEYS, exclude_none=True))


PLACE_KEYS = set(PlacesDraft.model_fields)


class SignerDraft(PlacesDraft):
    external_id: ExternalId = Field(
        description="Your own id for this person. Use the same one each time they sign.",
        examples=["tenant-17"],
    )
    name: Label = Field(examples=["Sample Signer"])
    phone: Phone | None = None
    email: Email | None = None
    language: Language | None = Field(
        None, description="Of their call, pages and messages: one that `GET /languages` lists."
    )
    require_passphrase: bool = Field(
        False, description="They must first say a passphrase that they have enrolled."
    )
    require_callback: bool = Field(
        False, description="They can sign only on a call that Sayso places to their number on file."
    )
    repeat_after_me: bool = Field(
        False,
        description="They repeat the statement phrase by phrase, after Sayso's voice or your recordings.",
    )


class SignerWithStatement(SignerDraft):
    statement: Text | None = Field(
        None, description="Replaces the document's statement for this signer.", examples=[None]
    )
    script: Steps | None = Field(None, description="In place of `statement`.", examples=[None])


class Options(Draft):
    """What can be chosen for one document, or for all of a batch."""

    in_order: bool = Field(False, description="Each signer is asked only once those before them stand.")
    expires_at: Moment | None = Field(None, description="By default, 30 days from now.", examples=[None])
    deliver_by: list[ChannelName] = Field(
        ["email"],
        max_length=2,
        description="In order of preference: each signer gets the first for which there is an address, "
        "and the next if that fails. With an empty list Sayso sends nothing.",
    )
    remind_every_days: int | None = Field(7, ge=1, le=365, description="Null for no reminders.")


class Particulars(Options):
    external_id: ExternalId | None = Field(
        None, description="Your own id for the document.", examples=["lease-204"]
    )
    metadata: Metadata = {}
    fields: Fields = Field(
        {}, description="Values for the PDF's own fields, by their names. A box takes true or false."
    )


class DocumentDraft(Particulars):
    title: Label = Field(examples=["Tenancy agreement"])
    statement: Text | None = Field(
        None,
        description="What each signer reads aloud. Words in [brackets] must be heard exactly.",
        examples=[STATEMENT],
    )
    script: Steps | None = Field(
        None, description="In place of `statement`: what each signer hears and answers.", examples=[None]
    )
    signers: list[SignerWithStatement] = Field(min_length=1, max_length=MAX_SIGNERS)


class TemplateDraft(Draft):
    name: Label = Field(examples=["Tenancy"])
    title: Annotated[Label, AfterValidator(variables.check)] = Field(examples=["Tenancy of {{address}}"])
    statement: Annotated[Text, AfterValidator(variables.check)] | None = Field(
        None,
        description="A statement with {{variables}}. {{name}} is the signer's name.",
        examples=["I, {{name}}, agree to rent {{address}}, and to pay [{{rent}}] each month."],
    )
    script: Steps | None = Field(
        None, description="In place of `statement`. Every text, and `equals`, takes them.", examples=[None]
    )
    fields: Fields = Field({}, description="The PDF's fields that it fills. Their texts take {{variables}}.")
    places: list[PlacesDraft] = Field(
        [],
        max_length=MAX_SIGNERS,
        description="Where the first signer signs, the second, and so on.",
        examples=[[]],
    )


class FilledTemplate(Particulars):
    variables: dict[Label, Value] = Field({}, examples=[{"address": "12 High Street", "rent": "$950"}])
    signers: list[SignerDraft] = Field(min_length=1, max_length=MAX_SIGNERS)


Read = TypeVar("Read", bound=Draft)


def read(kind: type[Read], /, **fields: Any) -> Read:
    """A draft from values that did not come over REST. Raises InvalidError for the first that is wrong."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise as_invalid(error.errors()[0]) from None


def as_invalid(error: ErrorDetails) -> InvalidError:
    return InvalidError(".".join(map(str, error["loc"])), sentence(error["msg"]))


def sentence(message: str) -> str:
    return message.removeprefix("Value error, ").rstrip(".") + "."
