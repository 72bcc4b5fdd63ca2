"""Frames are gathered into pieces without losing a sample, or moving a key."""

import asyncio

import numpy as np
import pytest

from speech import audio
from telephony.session.gathering import GAP_SECONDS, Gatherer
from telephony.session.line import Audio, HungUpError, Key


class QueuedLine(asyncio.Queue):
    skips_silence = True

    async def receive(self):
        if (event := await self.get()) is None:
            raise HungUpError
        return event


def line_with(events):
    line = QueuedLine()
    for event in events:
        line.put_nowait(event)
    return line


def flattened(events):
    return [each for event in events for each in (event.samples if isinstance(event, Audio) else [event.key])]


@pytest.mark.parametrize("seed", range(20))
def test_every_sample_and_key_arrives_in_order_before_the_hang_up(seed):
    rng = np.random.default_rng(seed)
    sent = [
        Key(str(rng.integers(10)))
        if rng.random() < 0.1
        else Audio(rng.integers(-999, 999, rng.choice([0, 1, 160, 160, 3000]), np.int16))
        for _ in range(80)
    ]
    received = []

    async def listen():
        gatherer = Gatherer(line_with([*sent, None]), calls=())
        while True:
            received.append(await gatherer.receive(rng.integers(1, 2000)))

    with pytest.raises(HungUpError):
        asyncio.run(listen())

    assert flattened(received) == flattened(sent)
    assert len(received) < len(sent)


def test_a_word_that_ends_within_a_piece_is_given_with_the_silence_after_it():
    word = np.ones(audio.CHUNK, np.int16)

    piece = asyncio.run(Gatherer(line_with([Audio(word)]), calls=()).receive(10 * audio.CHUNK))

    assert np.array_equal(piece.samples, np.concatenate([word, audio.silence(GAP_SECONDS)]))
