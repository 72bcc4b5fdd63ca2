"""From the decoder's best path to what can be believed of it."""

from dataclasses import dataclass, replace
from itertools import pairwise

from compliance.engine.grammar import Intruder, Kind, Token
from compliance.engine.script import Script, Slot
from speech.acoustic_model import FRAME_RATE, AcousticModel
from speech.alignment import align
from speech.audio import Floats
from speech.decoder import PAUSE, Segment
from speech.transcript import Phone


class Fit:
    """The least mean phone score at which a word is believed. Clear speech scores about -2."""

    WORD = -6.5
    TERM = -5.0
    TERM_EVIDENCE = 2.0  # summed over its phones, since a short word fits by chance more easily
    RIVAL = -4.8
    ADDED = -3.4  # a refusal or negation among words that are all there
    ALONE = -5.0  # such a refusal, between pauses
    INSTEAD = -2.0  # one where words are missing: more often it is those words, said with an accent


_FEW_WORDS = 3
_PAUSE = 0.15  # seconds


@dataclass(frozen=True)
class Heard:
    token: Token | None  # None for speech that is no known word
    start: float
    end: float
    phones: tuple[Phone, ...] = ()
    fit: float = 0


def hear(
    script: Script, model: AcousticModel, vectors: Floats, segments: list[Segment[Token]]
) -> list[Heard]:
    """Everything said, in order and without the pauses. A doubtful intruder becomes unknown."""
    alignments = iter(align(model, vectors, segments))
    heard = []
    for segment in segments:
        start, end = segment.start / FRAME_RATE, segment.end / FRAME_RATE
        if segment.label is not None:
            alignment = next(alignments)
            heard.append(Heard(segment.label, start, end, alignment.phones, alignment.phone_scores.mean()))
        elif segment.phones != PAUSE:
            heard.append(Heard(None, start, end))
    return [
        replace(item, token=None)
        if isinstance(item.token, Intruder)
        and item.fit < _least_fit(item.token.kind, missing, _alone(heard, index))
        else item
        for index, (item, missing) in enumerate(zip(heard, _words_missing(script, heard), strict=True))
    ]


def _least_fit(kind: Kind, words_missing: bool, alone: bool) -> float:
    if kind is Kind.RIVAL:
        return Fit.RIVAL
    if words_missing and kind is not Kind.FLIPPED:
        return Fit.INSTEAD
    return Fit.ALONE if alone and kind is Kind.REFUSAL else Fit.ADDED


def _alone(heard: list[Heard], index: int) -> bool:
    """Whether pauses set the item apart from the words on both sides."""
    return all(
        after.start - before.end >= _PAUSE for before, after in pairwise(heard[max(index - 1, 0) : index + 2])
    )


def _words_missing(script: Script, heard: list[Heard]) -> list[bool]:
    """For each item, whether the statement's words on its two sides have others between them."""
    missing: list[bool] = []
    expected = 0
    for index, item in enumerate(heard):
        if isinstance(item.token, Slot):
            missing += [item.token.part > expected] * (index + 1 - len(missing))
            expected = item.token.part + 1
    # A caller who breaks off to refuse leaves many words unread, and is not mispronouncing them.
    return missing + [0 < script.end - expected <= _FEW_WORDS] * (len(heard) - len(missing))
