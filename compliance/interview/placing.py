"""Where each text of a script was read. Spotting proposes places, and the word check confirms them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from compliance.engine.statement import Statement
from compliance.engine.verdict import Verdict
from compliance.interview.findings import Span
from compliance.interview.sides import Side, Spotted

# Of the spotter's scores. Eight words of the training corpus score about 10 where they were said.
_FAINTEST = 1.5
_BESIDE_THE_BEST = 0.6
_MOST_READINGS = 4  # for each step
_ENOUGH_WORDS = 0.6  # of a text's content words. With fewer, it was not read


@dataclass(frozen=True)
class Place:
    span: Span
    score: float
    verdict: Verdict


def places_of(
    texts: Sequence[Statement], side: Side, check: Callable[[Statement, Side, Span], Verdict]
) -> dict[Statement, list[Place]]:
    """Every reading of each text, in order of time. Speech that is like two texts goes to the nearer."""
    spotted = [
        (text, each)
        for text in dict.fromkeys(texts)
        for each in _strong(side.spot(text, above=_FAINTEST, most=_MOST_READINGS * texts.count(text)))
    ]
    places: dict[Statement, list[Place]] = {text: [] for text in texts}
    for text, each in sorted(spotted, key=lambda pair: -pair[1].total):
        taken = sum(place.span.overlap(each.span) for found in places.values() for place in found)
        if taken < each.span.seconds / 2:
            verdict = check(text, side, each.span)
            if verdict.content_heard >= _ENOUGH_WORDS * verdict.content_total:
                places[text].append(Place(each.span, each.score, verdict))
    return {text: sorted(found, key=lambda place: place.span) for text, found in places.items()}


def by_step(
    texts: Mapping[int, Statement], places: Mapping[Statement, list[Place]]
) -> dict[int, list[Place]]:
    """Share the readings out. Steps with the same text take theirs in turn, and a repeat goes to the last."""
    begun, reached = {}, -1.0
    for number, text in texts.items():
        if following := [place.span.start for place in places[text] if place.span.start > reached]:
            begun[number] = reached = following[0]
    shared: dict[int, list[Place]] = {number: [] for number in texts}
    for text, found in places.items():
        alike = [number for number in texts if texts[number] == text]
        for place in found:
            under_way = [number for number in alike if begun.get(number, place.span.end) <= place.span.start]
            shared[max(under_way, default=alike[0])].append(place)
    return shared


def _strong(spotted: list[Spotted]) -> list[Spotted]:
    best = max((each.score for each in spotted), default=0)
    return [each for each in spotted if each.score >= _BESIDE_THE_BEST * best]
