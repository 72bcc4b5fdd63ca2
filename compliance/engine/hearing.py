"""From the decoder's best path to what can be believed of it."""

from dataclasses import dataclass

from compliance.engine.grammar import Intruder, Kind, Token
from speech.acoustic_model import FRAME_RATE, AcousticModel
from speech.alignment import align
from speech.audio import Floats
from speech.decoder import PAUSE, Segment
from speech.transcript import Phone


class Fit:
    """The least mean phone score at which a word is believed; 0 is a perfect match."""

    WORD = -6.0
    TERM = -5.0
    INTRUDER = -3.5


@dataclass(frozen=True)
class Heard:
    token: Token | None  # None for speech that is no known word
    start: float
    end: float
    phones: tuple[Phone, ...] = ()
    fit: float = 0


def hear(model: AcousticModel, vectors: Floats, segments: list[Segment[Token]]) -> list[Heard]:
    """Everything said, in order and without the pauses. A doubtful refusal or negation becomes unknown."""
    alignments = iter(align(model, vectors, segments))
    heard = []
    for segment in segments:
        token, start, end = segment.label, segment.start / FRAME_RATE, segment.end / FRAME_RATE
        if token is None:
            if segment.phones != PAUSE:
                heard.append(Heard(None, start, end))
            continue
        alignment = next(alignments)
        fit = float(alignment.phone_scores.mean())
        doubtful = isinstance(token, Intruder) and token.kind is not Kind.RIVAL and fit < Fit.INTRUDER
        heard.append(Heard(None, start, end) if doubtful else Heard(token, start, end, alignment.phones, fit))
    return heard
