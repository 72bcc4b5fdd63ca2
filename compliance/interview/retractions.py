"""Whether the signer took anything back, outside their answers. Only the likeliest places are heard."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from compliance.engine.statement import Part, Statement
from compliance.interview.findings import FoundStep, Span, clock
from compliance.interview.hearing import Recognisers
from compliance.interview.sides import Side
from speech import audio

_SECONDS_NEAR, _SECONDS_SPOTTED = 60, 60  # of the signer's speech, for the open recogniser
_LONGEST = 10  # seconds heard of any one turn
_FAINTEST, _MOST_SPOTS = 5.0, 3  # for each phrase
_UNPROMPTED = 0.9  # seconds of the agent's speech, which are too few for another question


def retractions(steps: Sequence[FoundStep], agent: Side, signer: Side, hear: Recognisers) -> Iterator[str]:
    """A reason for review for each. A bare "no" counts only if no other question can have drawn it."""
    answers = [each.signer.span for each in steps if each.signer]
    texts = [each.agent.span for each in steps if each.agent]
    begins = min(span.start for span in (*answers, *texts))

    def is_other_talk(span: Span) -> bool:
        return span.end > begins and not any(span.overlap(answer) for answer in answers)

    def since_a_step(turn: Span) -> Span:
        return Span(
            max((each.end for each in (*answers, *texts) if each.start < turn.end), default=0), turn.start
        )

    near = sorted(filter(is_other_talk, signer.turns), key=lambda turn: since_a_step(turn).seconds)
    chosen = _first(_SECONDS_NEAR, (Span(turn.start, min(turn.end, turn.start + _LONGEST)) for turn in near))
    spotted = (span for span in _spotted(signer, hear) if is_other_talk(span))
    chosen += _first(
        _SECONDS_SPOTTED, (span for span in spotted if sum(map(span.overlap, chosen)) < span.seconds - 0.1)
    )
    phrases = "|".join(map(re.escape, hear.vocabulary.interviews.retractions))
    for span, words in heard_together(sorted(set(chosen)), signer, hear):
        gap = since_a_step(span)
        is_unprompted = agent is not signer and sum(map(gap.overlap, agent.turns)) < _UNPROMPTED
        says_no = words[:1] == [hear.vocabulary.answers.no[0]]
        if re.search(rf"\b({phrases})\b", " ".join(words)) or (says_no and is_unprompted):
            yield f"At {clock(span.start)} the signer may have objected, or taken an answer back."


def _spotted(signer: Side, hear: Recognisers) -> Iterator[Span]:
    """The likeliest first, each with a little of its turn."""
    texts = (
        Statement((Part((tuple(phrase.split()),)),), hear.vocabulary)
        for phrase in hear.vocabulary.interviews.retractions
    )
    spots = [each for text in texts for each in signer.spot(text, above=_FAINTEST, most=_MOST_SPOTS)]
    for each in sorted(spots, key=lambda each: -each.score):
        turn = signer.around(each.span)
        if each.span.seconds < _LONGEST:
            yield Span(max(turn.start, each.span.start - 1), min(turn.end, each.span.end + 1))


def _first(seconds: float, spans: Iterable[Span]) -> list[Span]:
    taken: list[Span] = []
    for span in spans:
        if span not in taken and sum(each.seconds for each in taken) < seconds:
            taken.append(span)
    return taken


def heard_together(spans: list[Span], signer: Side, hear: Recognisers) -> Iterator[tuple[Span, list[str]]]:
    """They are heard as one recording, which costs far less than each alone."""
    clips = [signer.clip(span) for span in spans]
    words = hear.words_in(np.concatenate(clips)) if clips else ()
    for span, clip, end in zip(spans, clips, accumulate(map(audio.seconds, clips)), strict=True):
        start = end - audio.seconds(clip)
        yield span, [word.text for word in words if start <= (word.start + word.end) / 2 < end]
