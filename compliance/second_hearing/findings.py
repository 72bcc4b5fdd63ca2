"""What the second hearing concludes about one recording."""

from dataclasses import dataclass

from speech.transcript import Transcript

UNCLEAR = "[unclear]"  # stands for words that Whisper wrote and the sound does not bear out


@dataclass(frozen=True)
class Difference:
    """A place where a word that matters was changed, added or left out."""

    written: str  # empty if words were added
    said: str  # empty if nothing could be made out
    parts: range  # of the statement
    start: float  # seconds into the recording
    end: float

    @property
    def cause(self) -> str:
        if not (self.said or self.written):
            return "added a word that could not be made out"
        if not self.said:
            return f'did not clearly say "{self.written}"'
        return f'said "{self.said}" for "{self.written}"' if self.written else f'added "{self.said}"'


@dataclass(frozen=True)
class SecondHearing:
    recogniser: str
    transcript: Transcript
    differences: tuple[Difference, ...]
    is_plain: bool  # the statement was heard and nothing else, which clears a doubt from the call
