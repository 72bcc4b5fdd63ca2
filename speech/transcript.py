"""What the recogniser heard, and when. The word check writes it; the voice check reads it."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Phone:
    name: str  # one of the acoustic model's base phones, such as "AH"
    start: float  # seconds from the start of the recording
    end: float


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float
    phones: tuple[Phone, ...] = ()
    checked: bool = True  # false where the pronunciation was a guess


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(word) for word in self.words]

    @classmethod
    def from_json(cls, words: list[dict[str, Any]]) -> "Transcript":
        return cls(
            tuple(Word(**{**word, "phones": tuple(Phone(**p) for p in word["phones"])}) for word in words)
        )
