"""What a written text is read into."""

from dataclasses import dataclass, field

Words = tuple[str, ...]


class StatementError(ValueError):
    """The statement cannot be checked. The message tells the partner why."""


@dataclass(frozen=True)
class Part:
    """One word, or one piece of a number, date or code that is said as a whole."""

    ways: tuple[Words, ...]  # every usual way to say it, in lower case; the first is the spoken form
    term: int | None = None  # neighbouring parts with the same number make up one term
    guessed: bool = False  # the dictionary lacks it, so it is checked only if it is a whole term
    pause: str = field(default="", compare=False)  # the punctuation mark that follows it, for the voice
