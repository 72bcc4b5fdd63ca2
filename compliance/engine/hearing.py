"""From the decoder's best path to what can be believed of it."""

from dataclasses import dataclass, replace

from compliance.engine.grammar import Intruder, Kind, Token
from compliance.engine.script import Script, Slot
from speech.acoustic_model import FRAME_RATE, AcousticModel
from speech.alignment import align
from speech.audio import Floats
from speech.decoder import PAUSE, Segment
from speech.transcript import Phone


class Fit:
    """Bounds on a word's fit, the mean score of its phones. Clear speech fits at about -2."""

    WORD = -8.0  # to be counted
    READING = -5.0  # the mean over a reading's time, with other speech at WORD
    TERM = -5.5  # each phone of a term that fits better than this is evidence for it
    TERM_EVIDENCE = 2.0
    LOOSE_END = 4.0  # evidence lost where other speech runs into the term
    RIVAL = -4.8
    # A refusal or negation is believed if it meets any one of these that applies:
    LONE = -4.4  # between pauses, with no words missing
    LONE_INSTEAD = -2.5  # between pauses, where words are missing
    BESIDE_PAUSE = -1.8
    LONG = -3.0
    WITH_NEIGHBOUR = -3.7  # after adding a share of the worst fit beside it
    FLIPPED_WITH_NEIGHBOUR = -4.0
    NOT_A_WORD = -6.5  # stands for a neighbour that is missing or unknown


_NEIGHBOUR_SHARE = 0.4
_APART = 0.25  # seconds of pause
_SHORT = 5  # phones
_FEW_WORDS = 3


@dataclass(frozen=True)
class Heard:
    token: Token | None  # None for speech that is no known word
    start: float
    end: float
    phones: tuple[Phone, ...] = ()
    fit: float = Fit.NOT_A_WORD


def hear(
    script: Script, model: AcousticModel, vectors: Floats, segments: list[Segment[Token]]
) -> list[Heard]:
    """Everything said, in order and without the pauses. A doubtful intruder becomes unknown speech."""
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
        item if believed(item, neighbours(heard, index, _APART), missing) else replace(item, token=None)
        for index, (item, missing) in enumerate(zip(heard, _words_missing(script, heard), strict=True))
    ]


def neighbours(heard: list[Heard], index: int, pause: float) -> list[Heard]:
    """The items before and after, unless a pause of that length sets them apart."""
    item = heard[index]
    before = [other for other in heard[max(index - 1, 0) : index] if item.start - other.end < pause]
    return before + [other for other in heard[index + 1 : index + 2] if other.start - item.end < pause]


def believed(item: Heard, beside: list[Heard], words_missing: bool) -> bool:
    """A short "no" or "not" among words that fit badly is most often a piece of them, said with an accent."""
    if not isinstance(item.token, Intruder):
        return True
    kind = item.token.kind
    if kind is Kind.RIVAL:
        return item.fit >= Fit.RIVAL
    words_missing = words_missing and kind is not Kind.FLIPPED
    worst = min([other.fit for other in beside] + [Fit.NOT_A_WORD if words_missing else 0])
    bounds = [
        (Fit.FLIPPED_WITH_NEIGHBOUR if kind is Kind.FLIPPED else Fit.WITH_NEIGHBOUR)
        - _NEIGHBOUR_SHARE * worst
    ]
    if not beside:
        bounds.append(Fit.LONE_INSTEAD if words_missing else Fit.LONE)
    if len(beside) < 2:
        bounds.append(Fit.BESIDE_PAUSE)
    if len(item.phones) > _SHORT:
        bounds.append(Fit.LONG)
    return item.fit >= min(bounds)


def _words_missing(script: Script, heard: list[Heard]) -> list[bool]:
    """For each item, whether the statement's words on its two sides have others between them."""
    missing: list[bool] = []
    expected = 0
    for index, item in enumerate(heard):
        if isinstance(item.token, Slot):
            missing += [item.token.part > expected] * (index + 1 - len(missing))
            expected = item.token.part + 1
    # A caller who breaks off to refuse leaves many words unread, and is not mispronouncing them.
    return missing + [expected > 0 and 0 < script.end - expected <= _FEW_WORDS] * (len(heard) - len(missing))
