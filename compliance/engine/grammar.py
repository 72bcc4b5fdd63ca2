"""The grammar of a turn: the statement, the ways in which readers stray from it, and its rivals."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from compliance.engine.accents import accented
from compliance.engine.rivals import (
    ADDED_NEGATIONS,
    AFFIRMED,
    COURTESIES,
    HESITATIONS,
    NEGATED,
    NUMBERS,
    REFUSALS,
    is_near_miss,
    rivals_of,
)
from compliance.engine.script import Script, Slot
from speech.decoder import PAUSE, UNKNOWN_SPEECH, Arc
from speech.pronunciation import pronunciations


class Kind(Enum):
    REFUSAL = auto()
    NEGATION = auto()
    FLIPPED = auto()  # "can't" for "can", or "can" for "can't"
    RIVAL = auto()
    ASIDE = auto()


class Intruder(NamedTuple):
    """Words that the statement does not have in this place."""

    text: str
    kind: Kind
    term: int | None = None  # the term that a rival contests


Token = Slot | Intruder


class Cost:
    """How much better than the statement each departure must fit the sound, in natural logarithms."""

    PAUSE = 2.0
    ACCENT = 4.0
    SKIP = 20.0
    GO_BACK = 46.0
    UNKNOWN = 16.0
    UNKNOWN_NAME = 2.0
    REFUSAL = 22.0
    NEGATION = 22.0
    NEGATION_IN_TERM = 12.0
    OUTSIDE = 12.0  # a refusal or courtesy before or after the statement
    HESITATION = 24.0
    FLIPPED = 10.0
    RIVAL = 16.0
    NEAR_MISS = 3.0
    ADDED_NUMBER = 20.0


_NEARBY = 4  # parts that a reader may jump over, either way, in one pause


def grammar(script: Script) -> Iterator[Arc[Token]]:
    for slot in script.slots:
        yield from _reading(script, slot)
        yield from _contesting(script, slot)
    for node in script.leaving:
        yield from _interrupting(node, outside=node in (0, script.end))
    yield from _jumping(script)


def _saying(token: Token, source: int, target: int, cost: float) -> Iterator[Arc[Token]]:
    for sounds in product(*map(pronunciations, token.text.split())):
        yield Arc(source, target, sum(sounds, ()), cost, token)


def _reading(script: Script, slot: Slot) -> Iterator[Arc[Token]]:
    """The word is said, or skipped, or said past recognition."""
    guessed = script.statement.parts[slot.part].guessed
    yield from _saying(slot, slot.source, slot.target, 0)
    for phones in accented(slot.text):
        yield Arc(slot.source, slot.target, phones, Cost.ACCENT, slot)
    for following in script.leaving[slot.target]:
        yield from _saying(following, slot.source, following.target, Cost.SKIP)
    yield Arc(slot.source, slot.target, UNKNOWN_SPEECH, Cost.UNKNOWN_NAME if guessed else Cost.UNKNOWN)


def _contesting(script: Script, slot: Slot) -> Iterator[Arc[Token]]:
    """The word has its sense reversed, or a word of a term is replaced, or a number grows."""
    if opposite := NEGATED.get(slot.text) or AFFIRMED.get(slot.text):
        yield from _saying(Intruder(opposite, Kind.FLIPPED), slot.source, slot.target, Cost.FLIPPED)
    term = script.statement.parts[slot.part].term
    if term is None:
        return
    if _continues_term(script, slot):
        yield from _saying(Intruder("not", Kind.NEGATION), slot.source, slot.source, Cost.NEGATION_IN_TERM)
    for rival in rivals_of(slot.text):
        cost = Cost.NEAR_MISS if is_near_miss(slot.text, rival) else Cost.RIVAL
        yield from _saying(Intruder(rival, Kind.RIVAL, term), slot.source, slot.target, cost)
    if slot.text in NUMBERS:
        for number, node in product(sorted(NUMBERS - {"oh"}), (slot.source, slot.target)):
            yield from _saying(Intruder(number, Kind.RIVAL, term), node, node, Cost.ADDED_NUMBER)


def _continues_term(script: Script, slot: Slot) -> bool:
    parts = script.statement.parts
    return slot.part > 0 and parts[slot.part - 1].term == parts[slot.part].term


def _interrupting(node: int, outside: bool) -> Iterator[Arc[Token]]:
    yield Arc(node, node, PAUSE, Cost.PAUSE)
    yield Arc(node, node, UNKNOWN_SPEECH, Cost.UNKNOWN)
    for kind, texts, cost in (
        (Kind.REFUSAL, REFUSALS, Cost.OUTSIDE if outside else Cost.REFUSAL),
        (Kind.ASIDE, HESITATIONS, Cost.OUTSIDE if outside else Cost.HESITATION),
        (Kind.ASIDE, COURTESIES if outside else (), Cost.OUTSIDE),
        (Kind.NEGATION, ADDED_NEGATIONS, Cost.NEGATION),
    ):
        for text in texts:
            yield from _saying(Intruder(text, kind), node, node, cost)


def _jumping(script: Script) -> Iterator[Arc[Token]]:
    """The reader pauses, and goes on from nearby, from the start of the term or from the very start.

    Empty arcs would be simpler, but PocketSphinx joins every chain of them, which grows as the square.
    """
    term_starts = {
        part: first for _, first, last in script.checked_stretches() for part in range(first, last + 1)
    }
    for node, slots in script.leaving.items():
        part = slots[0].part if slots else node
        earlier = {0, term_starts.get(part, 0), *range(max(part - _NEARBY, 0), part + 1)} - {node}
        for target in sorted(earlier):
            yield Arc(node, target, PAUSE, Cost.GO_BACK)
        for target in range(part + 1, min(part + _NEARBY, script.end) + 1):
            yield Arc(node, target, PAUSE, Cost.SKIP + 2 * (target - part))
