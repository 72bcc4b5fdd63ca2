"""Ways of saying something, the usual one first, and how they combine into a statement's parts."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from languages.locales import Locale
from languages.parts import Part

Ways = tuple[str, ...]
Match = re.Match[str]
Reader = Callable[[Match, Locale], list[Part]]

_MOST_WAYS = 120


def either(*choices: Ways | str) -> Ways:
    return tuple(dict.fromkeys(way for choice in choices for way in _ways(choice)))


def joined(*pieces: Ways | str) -> Ways:
    """Every way of saying the pieces one after another. A way of "" lets a piece be left out."""
    return either(*(" ".join(filter(None, ways)) for ways in product(*map(_ways, pieces))))


def _ways(choice: Ways | str) -> Ways:
    return (choice,) if isinstance(choice, str) else choice


def table(text: str) -> dict[str, Ways]:
    """From entries such as "dr = drive|doctor", a line or a semicolon apart."""
    entries = (entry.split("=") for entry in text.replace("\n", ";").split(";") if entry.strip())
    return {written.strip(): tuple(ways.strip().split("|")) for written, ways in entries}


def part(ways: Ways | str, *, guessed: bool = False) -> Part:
    return Part(tuple(tuple(way.split()) for way in either(ways)), guessed=guessed)


def term(pieces: Iterable[Ways]) -> list[Part]:
    """The parts of one term, which gets its number later. Separate pieces keep the ways from multiplying."""
    return [Part(part(ways).ways, term=0) for ways in pieces]


def any_of(texts: Iterable[str]) -> str:
    """A pattern that matches the longest of these texts."""
    return "(?:" + "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) + ")"


def follows(match: Match, pattern: str) -> bool:
    """Whether the text just before the match ends in the pattern."""
    before = match.string[max(0, match.start() - 60) : match.start()]
    return re.search(f"(?:{pattern})$", before, re.IGNORECASE) is not None


def precedes(match: Match, pattern: str) -> bool:
    """Whether the text just after the match begins with the pattern."""
    return re.compile(pattern, re.IGNORECASE).match(match.string, match.end()) is not None


def among_capitals(match: Match) -> bool:
    """Capitals mark an acronym only where the text around has small letters."""
    return match.string[max(0, match.start() - 12) : match.end() + 12].isupper()


def led_by(links: Ways, pieces: list[Ways]) -> list[Ways]:
    """The pieces, with a word that readers may put before them. Inside their term it cannot spoil it."""
    return [joined(links, pieces[0]), *pieces[1:]]


def kept_apart(pieces: list[Ways], runs_on: Callable[[str, str], bool]) -> list[Ways]:
    """Join neighbours that could run on, without those pairings. If that is too many ways, drop the cause."""
    kept = pieces[:1]
    for piece in pieces[1:]:
        last = kept.pop()
        safe = tuple(way for way in last if not any(runs_on(way, following) for following in piece))
        if safe != last and len(last) * len(piece) <= _MOST_WAYS:
            kept.append(tuple(f"{a} {b}" for a, b in product(last, piece) if not runs_on(a, b)))
        else:
            kept += [safe, piece]
    return kept


@dataclass(frozen=True)
class Lexeme:
    """A word, or a whole amount, date or code."""

    parts: list[Part]
    span: range  # where it stands in the text

    @property
    def is_term(self) -> bool:
        return self.parts[0].term is not None

    @property
    def pieces(self) -> list[Ways]:
        return [tuple(map(" ".join, each.ways)) for each in self.parts]

    @property
    def text(self) -> str:
        """Its spoken form."""
        return " ".join(ways[0] for ways in self.pieces)


@dataclass(frozen=True)
class Rule:
    """A written form and its reader, which returns no parts to leave the text to the later rules."""

    source: str
    flags: int
    read: Reader

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use, so that a language which nobody uses costs nothing at start-up."""
        return re.compile(self.source, self.flags)


def rule(pattern: str, flags: int = re.IGNORECASE) -> Callable[[Reader], Rule]:
    return lambda read: Rule(pattern, flags, read)
