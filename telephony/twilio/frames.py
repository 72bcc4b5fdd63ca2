"""Reading the frames of a Media Stream, strictly and in order."""

import base64
import binascii
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from speech import mulaw
from speech.audio import Samples
from telephony.line import FrameError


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
    track: Literal["inbound"]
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


class Frame(_Part):
    event: str
    sequence_number: int = 0
    stream_sid: str = Field("", max_length=64)
    start: Start | None = None
    media: Media | None = None
    dtmf: Dtmf | None = None
    mark: Mark | None = None

    @property
    def body(self) -> Start | Media | Dtmf | Mark | None:
        """The part that the event names. Events that Twilio may add later have none."""
        if self.event not in ("start", "media", "dtmf", "mark"):
            return None
        if (body := getattr(self, self.event)) is None:
            raise FrameError(f"Malformed frame: {self.event} is missing.")
        return body


class FrameReader:
    """Expects `connected`, then `start`, then frames of that stream with rising sequence numbers."""

    def __init__(self) -> None:
        self._opening = ["connected", "start"]
        self._sequence_number = 0
        self.stream_sid = ""

    def read(self, text: str | None) -> Frame:
        if text is None:
            raise FrameError("Malformed frame: frames must be text.")
        try:
            frame = Frame.model_validate_json(text)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"][:2]))
            raise FrameError(f"Malformed frame: {place or 'the JSON'} is not valid.") from None
        if self._opening:
            if frame.event != (expected := self._opening.pop(0)):
                raise FrameError(f"Frame out of order: expected {expected}.")
            self.stream_sid = frame.stream_sid
        elif frame.event in ("connected", "start"):
            raise FrameError("Frame out of order: the stream has already started.")
        elif frame.sequence_number <= self._sequence_number:
            raise FrameError("Frame out of order: sequenceNumber did not rise.")
        elif frame.stream_sid != self.stream_sid:
            raise FrameError("Malformed frame: streamSid is not this stream's.")
        self._sequence_number = frame.sequence_number
        return frame
