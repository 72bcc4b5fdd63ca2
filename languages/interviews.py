"""What people say around a script in an interview, in lower case."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interviews:
    fillers: tuple[str, ...] = ()  # an agent may add these to a text, as well as the vocabulary's asides
    retractions: tuple[str, ...] = ()  # with these, a signer may be taking an answer back
