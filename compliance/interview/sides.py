"""Each side of an interview: when that person speaks, as against when the other leaks into their channel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from compliance.engine.statement import Statement
from compliance.interview.findings import ANYWHERE, Span
from speech.asr.acoustic_model import FRAME_RATE, FrameScorer, shipped_model
from speech.asr.activity import SYLLABLE, is_speech, runs
from speech.asr.spotting import spot
from speech.audio import RATE, Floats, Samples

Marks = NDArray[np.bool_]  # one for each frame

_FRAME = RATE // FRAME_RATE  # samples
_BLOCK, _PIECE = 200, 20 * RATE  # frames scored and samples fed at once, which bound the memory
_ECHO = 25  # frames after which an echo has come and gone
_ABOVE_ECHO = 4  # in power
_BREATH = 17  # frames: a shorter pause does not end a turn
_BORROWED = 0.6  # seconds
_MARGIN = 0.25  # seconds of the pause on each side of a clip


@dataclass(frozen=True)
class Spotted:
    span: Span
    score: float  # for each phone
    total: float  # by which texts of different lengths compete for one place


@dataclass(frozen=True)
class _Channel:
    samples: Samples
    vectors: Floats
    speech: Marks
    power: Floats

    @classmethod
    def of(cls, samples: Samples) -> "_Channel":
        scorer, blocks = FrameScorer(shipped_model(), _BLOCK), []
        for at in [*range(0, len(samples), _PIECE), None]:
            scored = scorer.flush() if at is None else scorer.feed(samples[at : at + _PIECE])
            blocks += [(each.vectors, each.speech, each.power.astype(np.float32)) for each in scored]
        vectors, chances, power = map(np.concatenate, zip(*blocks, strict=True))
        return cls(samples, vectors, is_speech(chances), power + 1)

    def speech_besides(self, other: "_Channel") -> Marks:
        """The speech that is too loud to be the other channel's crosstalk or echo."""
        if not other.speech.any():
            return self.speech
        peaks, theirs = (ndimage.maximum_filter1d(each.power, 2 * _ECHO) for each in (self, other))
        loudest = other.speech & (other.power >= np.quantile(other.power[other.speech], 0.9))
        # The other channel may hold little but this one's echo, so whatever is louder here is always its own.
        leak = min(_ABOVE_ECHO * np.median(peaks[loudest] / theirs[loudest]), 1)
        lately = ndimage.maximum_filter1d(other.power, _ECHO, origin=_ECHO // 2 - 2)
        own = ndimage.binary_opening(self.speech & (self.power > leak * lately), np.ones(3))
        return ndimage.binary_dilation(own, iterations=_BREATH, mask=self.speech)


class Side:
    def __init__(self, channel: _Channel, own: Marks) -> None:
        self._samples, self._leaked = channel.samples, channel.speech & ~own
        kept = np.flatnonzero(ndimage.maximum_filter1d(own, 2 * SYLLABLE + 1))
        self._vectors, self._seconds = channel.vectors[kept], kept / FRAME_RATE
        bridged = own | ndimage.binary_closing(own, np.ones(_BREATH))
        self.turns = [Span(*each) for each in (runs(bridged) / FRAME_RATE).tolist()]

    def spot(self, text: Statement, *, above: float, most: int) -> list[Spotted]:
        """Where this person may have said the text, in order of time."""
        words = [sounds[0] for word in text.words if (sounds := text.vocabulary.pronunciations(word))]
        spots = spot(shipped_model(), self._vectors, words, above=above, most=most) if self.turns else []
        return [
            Spotted(
                self._trimmed(Span(*self._seconds[[frames.start, frames.stop - 1]].tolist())),
                score,
                score * sum(map(len, words)),
            )
            for frames, score in spots
        ]

    def _trimmed(self, span: Span) -> Span:
        """The spotter does not hear long pauses, so a blurred word may borrow from another turn."""
        turns = [
            turn for turn in self.turns_in(span) if turn.overlap(span) > min(_BORROWED, turn.seconds / 2)
        ]
        return Span(max(span.start, turns[0].start), min(span.end, turns[-1].end)) if turns else span

    def turns_in(self, span: Span) -> list[Span]:
        return [turn for turn in self.turns if turn.overlap(span)]

    def around(self, span: Span) -> Span:
        """With the rest of the turns in which it begins and ends."""
        turns = self.turns_in(span) or [span]
        return Span(turns[0].start, turns[-1].end)

    def clip(self, span: Span, within: Span = ANYWHERE) -> Samples:
        """With a little of the pause on each side, and without the other person's leaked speech."""
        start, end = max(span.start - _MARGIN, within.start, 0), min(span.end + _MARGIN, within.end)
        first, last = round(start * FRAME_RATE), round(end * FRAME_RATE)
        samples = self._samples[first * _FRAME : last * _FRAME].copy()
        samples[self._leaked[first:last].repeat(_FRAME)[: len(samples)]] = 0
        return samples


def sides_of(agents: Samples, signers: Samples) -> tuple[Side, Side]:
    """The agent's and the signer's. They are one and the same if the channels do not set the two apart."""
    agent = _Channel.of(agents)
    if signers is not agents:
        signer = _Channel.of(signers)
        both = (agent, agent.speech_besides(signer)), (signer, signer.speech_besides(agent))
        if all(own.any() or not channel.speech.any() for channel, own in both):
            return Side(*both[0]), Side(*both[1])
        agent = max(agent, signer, key=lambda channel: channel.power.mean())
    return (mixed := Side(agent, agent.speech)), mixed
