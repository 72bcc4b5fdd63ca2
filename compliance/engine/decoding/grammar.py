"""The two grammars of a turn: the statement alone, and the statement with the words that compete with it."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from itertools import product
from typing import NamedTuple

from compliance.engine.decoding.script import Script, Slot
from speech.asr.decoder import PAUSE, UNKNOWN_SPEECH, Arc


class InsertionKind(Enum):
    REFUSAL = auto()
    NEGATION = auto()
    FLIPPED = auto()  # "can't" for "can", or "can" for "can't"
    RIVAL = auto()
    OPPOSITE = auto()  # a rival that reverses its term: "accept" for "decline", "smoker" for "non-smoker"
    ASIDE = auto()


class Insertion(NamedTuple):
    """Words that the statement does not have in this place."""

    text: str
    kind: InsertionKind
    term: int | None = None  # the term that it contests or splits
    digits: range | None = None  # or else the parts of the string of digits that it contests


Token = Slot | Insertion


def is_objection(token: Token | None) -> bool:
    """Whether it is a refusal or a negation."""
    return isinstance(token, Insertion) and token.kind in (
        InsertionKind.REFUSAL,
        InsertionKind.NEGATION,
        InsertionKind.FLIPPED,
    )


class Cost:
    """How much better than the statement each departure must fit the sound, in natural logarithms."""

    PAUSE = 2.0
    ACCENT = 4.0
    UNKNOWN_NAME = 2.0
    LONGER_WAY = 1.0  # settles the tie between "ten dollars" and the start of "ten dollars and no cents"
    INTERRUPTION = 15.0  # a refusal or negation among the statement's words
    NEGATION_IN_TERM = 8.0
    OUTSIDE = 8.0  # a refusal or negation before or after the statement
    ASIDE_OUTSIDE = 14.0
    HESITATION = 24.0
    FLIPPED = 8.0
    RIVAL = 16.0
    NEAR_MISS = 3.0
    ADDED_NUMBER = 20.0


class DeviationCosts(NamedTuple):
    """The costs of leaving the statement's order."""

    skip: float
    go_back: float
    unknown: float


_COMPETITOR_COSTS = DeviationCosts(skip=20, go_back=46, unknown=16)
# Where going back is cheap, words are picked from all over the statement to fit a strong accent.
_STATEMENT_COSTS = DeviationCosts(skip=30, go_back=190, unknown=20)
STATEMENT_BEAM = 220

_NEARBY = 4  # parts that a reader may jump over, either way, in one pause


def statement_grammar(script: Script, costs: DeviationCosts = _STATEMENT_COSTS) -> Iterator[Arc[Token]]:
    """The statement alone, so that no other word can take the place of one said with an accent."""
    for slot in script.slots:
        yield from _reading(script, slot, costs)
    for node in script.leaving:
        yield Arc(node, node, PAUSE, Cost.PAUSE)
        yield Arc(node, node, UNKNOWN_SPEECH, costs.unknown)
    yield from _jumping(script, costs)


def competitor_grammar(script: Script) -> Iterator[Arc[Token]]:
    """The statement with its rivals, refusals and negations."""
    yield from statement_grammar(script, _COMPETITOR_COSTS)
    for slot in script.slots:
        yield from _reversing(script, slot)
        yield from _replacing(script, slot)
    for node in script.leaving:
        yield from _interrupting(script, node)


def saying(script: Script, token: Token, source: int, target: int, cost: float) -> Iterator[Arc[Token]]:
    for sounds in product(*map(script.vocabulary.pronunciations, token.text.split())):
        yield Arc(source, target, sum(sounds, ()), cost, token)


def _reading(script: Script, slot: Slot, costs: DeviationCosts) -> Iterator[Arc[Token]]:
    """The word is said, or skipped, or said past recognition."""
    guessed = script.statement.parts[slot.part].guessed
    yield from saying(script, slot, slot.source, slot.target, _cost_of(script, slot))
    for phones in script.vocabulary.accented(slot.text):
        yield Arc(slot.source, slot.target, phones, Cost.ACCENT + _cost_of(script, slot), slot)
    for following in script.leaving[slot.target]:
        yield from saying(
            script, following, slot.source, following.target, costs.skip + _cost_of(script, following)
        )
    yield Arc(slot.source, slot.target, UNKNOWN_SPEECH, Cost.UNKNOWN_NAME if guessed else costs.unknown)


def _cost_of(script: Script, slot: Slot) -> float:
    ending = slot._replace(target=slot.part + 1)
    return Cost.LONGER_WAY * (ending != slot and ending in script.leaving[slot.source])


def _reversing(script: Script, slot: Slot) -> Iterator[Arc[Token]]:
    """The word, or its term, has its sense reversed."""
    vocabulary, competitors = script.vocabulary, script.vocabulary.competitors
    # "Is not" sounds much like "isn't not", which nobody says.
    negated_next = any(following.text in vocabulary.negations for following in script.leaving[slot.target])
    if opposite := competitors.affirmed.get(slot.text) or (
        not negated_next and competitors.negated.get(slot.text)
    ):
        yield from saying(
            script, Insertion(opposite, InsertionKind.FLIPPED), slot.source, slot.target, Cost.FLIPPED
        )
    term = script.statement.parts[slot.part].term
    if term is None:
        return
    if _continues_term(script, slot):
        negation = Insertion(competitors.negations[0], InsertionKind.NEGATION, term)
        yield from saying(script, negation, slot.source, slot.source, Cost.NEGATION_IN_TERM)
    previous = script.statement.parts[slot.part - 1].ways[0][-1] if slot.part else ""
    for text in vocabulary.opposites_of(slot.text, previous):
        yield from saying(
            script, Insertion(text, InsertionKind.OPPOSITE, term), slot.source, slot.target, Cost.RIVAL
        )
    if slot.text == competitors.negative_particle:
        for bare in script.leaving[slot.target]:
            yield from saying(
                script,
                Insertion(bare.text, InsertionKind.OPPOSITE, term),
                slot.source,
                bare.target,
                Cost.FLIPPED,
            )


def _replacing(script: Script, slot: Slot) -> Iterator[Arc[Token]]:
    """A word of a term or of a string of digits gives way to another of its kind, or a number grows."""
    term, digits = script.statement.parts[slot.part].term, script.digit_strings.get(slot.part)
    if term is None and not digits:
        return
    vocabulary = script.vocabulary
    rival = partial(Insertion, kind=InsertionKind.RIVAL, term=term, digits=digits)
    for text in _rivals_in(script, slot):
        cost = Cost.NEAR_MISS if vocabulary.is_near_miss(slot.text, text) and not digits else Cost.RIVAL
        yield from saying(script, rival(text), slot.source, slot.target, cost)
    if slot.text in vocabulary.numbers:
        for number, node in product(vocabulary.competitors.added_numbers, (slot.source, slot.target)):
            yield from saying(script, rival(number), node, node, Cost.ADDED_NUMBER)
    if slot.text in vocabulary.ordinals:
        for tens in vocabulary.competitors.added_to_ordinals:
            yield from saying(script, rival(tens), slot.source, slot.source, Cost.ADDED_NUMBER)


def _rivals_in(script: Script, slot: Slot) -> list[str]:
    """In a time of day, the letters of "a.m." can give way only to those of "p.m."."""
    vocabulary, ways = script.vocabulary, script.statement.parts[slot.part].ways
    halves = vocabulary.competitors.halves_of_day
    if slot.text.endswith(".") and any(way[0] in vocabulary.numbers and way[-2:] in halves for way in ways):
        letters = {half[0] for half in halves}
        return sorted(letters - {slot.text}) if slot.text in letters else []
    return vocabulary.rivals_of(slot.text)


def _continues_term(script: Script, slot: Slot) -> bool:
    parts = script.statement.parts
    return slot.part > 0 and parts[slot.part - 1].term == parts[slot.part].term


def _interrupting(script: Script, node: int) -> Iterator[Arc[Token]]:
    outside, part = node in (0, script.end), script.part_at(node)
    # A reader who stumbles over "I cancel" says it twice, and refuses nothing.
    own = script.vocabulary.dissent & {
        near.ways[0][-1] for near in script.statement.parts[max(part - 2, 0) : part + 2]
    }
    competitors = script.vocabulary.competitors
    objection = Cost.OUTSIDE if outside else Cost.INTERRUPTION
    for kind, texts, cost in (
        (InsertionKind.REFUSAL, [text for text in competitors.refusals if text not in own], objection),
        (InsertionKind.NEGATION, competitors.negations, objection),
        (InsertionKind.ASIDE, competitors.hesitations, Cost.ASIDE_OUTSIDE if outside else Cost.HESITATION),
        (InsertionKind.ASIDE, competitors.courtesies if outside else (), Cost.ASIDE_OUTSIDE),
    ):
        for text in texts:
            yield from saying(script, Insertion(text, kind), node, node, cost)


def _jumping(script: Script, costs: DeviationCosts) -> Iterator[Arc[Token]]:
    """The reader pauses, and goes on from nearby, from the start of the term or from the very start.

    Empty arcs would be simpler, but PocketSphinx joins every chain of them, which grows as the square.
    """
    term_starts = {
        part: first for _, first, last in script.checked_stretches() for part in range(first, last + 1)
    }
    for node in script.leaving:
        part = script.part_at(node)
        earlier = {0, term_starts.get(part, 0), *range(max(part - _NEARBY, 0), part + 1)} - {node}
        for target in sorted(earlier):
            yield Arc(node, target, PAUSE, costs.go_back)
        for target in range(part + 1, min(part + _NEARBY, script.end) + 1):
            yield Arc(node, target, PAUSE, costs.skip + 2 * (target - part))
