"""Reading the frames of a Media Stream."""

import base64
import binascii
from collections import OrderedDict
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from speech.audio import Samples
from speech.codecs import mulaw
from telephony.session.line import FrameError, HungUpError

_REMEMBERED_FRAMES = 250  # five seconds, within which a repeat is known
Parsed = TypeVar("Parsed", bound="Envelope")


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class MediaFormat(_Part):
    encoding: Literal["audio/x-mulaw"]
    sample_rate: Literal[8000]
    channels: Literal[1]


class Start(_Part):
    call_sid: str
    custom_parameters: dict[str, str]
    media_format: MediaFormat


class Media(_Part):
    track: str
    payload: str

    @property
    def samples(self) -> Samples:
        try:
            return mulaw.decode(base64.b64decode(self.payload, validate=True))
        except (binascii.Error, ValueError):
            raise FrameError("Malformed frame: media.payload is not base64.") from None


class Dtmf(_Part):
    digit: str = Field(pattern=r"^[0-9*#A-D]$")


class Mark(_Part):
    name: str


Body = Start | Media | Dtmf | Mark


class Envelope(_Part):
    event: str


class Frame(Envelope):
    sequence_number: int | None = None
    stream_sid: str = Field("", max_length=64)
    start: Start | None = None
    media: Media | None = None
    dtmf: Dtmf | None = None
    mark: Mark | None = None


class FrameReader:
    """A frame that is unknown, early or repeated is passed over, and a late one is taken as it comes."""

    def __init__(self) -> None:
        self._recent = OrderedDict[int, None]()
        self._started = False
        self.stream_sid = ""

    def read(self, text: str | None) -> Body | None:
        """None for a frame that carries nothing. Raises FrameError, or HungUpError at the stream's end."""
        if text is None:
            raise FrameError("Malformed frame: frames must be text.")
        frame = self._parse(text)
        if frame.event == "stop":
            raise HungUpError
        if not (isinstance(frame, Frame) and self._expects(event := frame.event)):
            return None
        if (body := getattr(frame, event)) is None:
            raise FrameError(f"Malformed frame: {event} is missing.")
        if not self._started:
            self._started, self.stream_sid = True, frame.stream_sid
        elif frame.stream_sid != self.stream_sid:
            raise FrameError("Malformed frame: streamSid is not this stream's.")
        if frame.sequence_number in self._recent or (isinstance(body, Media) and body.track != "inbound"):
            return None
        if frame.sequence_number is not None:
            self._recent[frame.sequence_number] = None
        if len(self._recent) > _REMEMBERED_FRAMES:
            self._recent.popitem(last=False)
        return body

    def _expects(self, event: str) -> bool:
        return event in (("media", "dtmf", "mark") if self._started else ("start",))

    def _parse(self, text: str) -> Envelope:
        """A frame that would be passed over need not be well formed."""
        try:
            return _parse(Frame, text)
        except FrameError:
            if self._expects((envelope := _parse(Envelope, text)).event):
                raise
            return envelope


def _parse(model: type[Parsed], text: str) -> Parsed:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:2]))
        raise FrameError(f"Malformed frame: {place or 'the JSON'} is not valid.") from None
