"""Finding the signer's channel. A call centre records its agent on one and the caller on the other."""

from enum import StrEnum

import numpy as np

from speech import audio

WINDOW = audio.RATE // 4
MAX_LAG = 40  # samples: 5 ms, which is over a metre between two microphones
OWN_SHARE = 0.5  # of a window's energy, left over once the other channel is taken away


class Channel(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class ChannelError(ValueError):
    """The signer's channel cannot be told. The message says why."""


def two_sides(sound: audio.Samples, named: Channel | None) -> tuple[audio.Samples, audio.Samples]:
    """The agent's and the signer's. A file of one channel gives that for both."""
    if sound.shape[1] == 1:
        if named:
            raise ChannelError("The file has only one channel, so the signer's cannot be set apart.")
        return (both := sound[:, 0]), both
    if named is None:
        raise ChannelError(
            "The interview has two channels. Name the signer's, or the agent's voice could sign."
        )
    left, right = sound.T
    return (right, left) if named is Channel.LEFT else (left, right)


def signers_channel(sound: audio.Samples, named: Channel | None) -> audio.Samples:
    """(frames, channels) in, (frames,) out."""
    # It loads the speech models, which the API's schema must not.
    from speech.asr.activity import speech_spans

    if named or sound.shape[1] == 1:
        return np.ascontiguousarray(two_sides(sound, named)[1])
    left, right = np.ascontiguousarray(sound.T)
    speaking = [(channel, spans) for channel in (left, right) if (spans := speech_spans(channel))]
    if len(speaking) == 2 and (_says_more(*speaking[0], than=right) or _says_more(*speaking[1], than=left)):
        raise ChannelError(
            "The two channels carry different speech. Name the signer's, or the agent's voice could sign."
        )
    return max([channel for channel, _ in speaking] or [left], key=np.var)


def _says_more(channel: audio.Samples, spans: list[tuple[float, float]], *, than: audio.Samples) -> bool:
    """Whether any of a channel's speech is not just the other's, at one gain and one delay throughout."""
    own, other = (each - each.mean(dtype=np.float32) for each in (channel, than))
    lag = max(range(-MAX_LAG, MAX_LAG + 1), key=lambda lag: abs(own @ np.roll(other, lag)))
    other = np.roll(other, lag)
    rest = own - other * (own @ other) / (other @ other)
    windows = [
        slice(at, at + WINDOW)
        for start, end in spans
        for at in range(round(start * audio.RATE), round(end * audio.RATE), WINDOW)
    ]
    energy, left_over = (np.array([each[at] @ each[at] for at in windows]) for each in (own, rest))
    audible = energy > energy.max() / 100
    return bool((left_over > OWN_SHARE * energy)[audible].any())
