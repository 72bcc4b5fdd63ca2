"""Making a file smaller without loss, by compressing it and by leaving out what another stored file holds.

A packed file is one line of JSON that says how to rebuild it, and then zlib streams. It gives back the very
bytes that were packed, so their hash stays true. Stored evidence depends on this format: only add to it.
"""

import hashlib
import io
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from speech import audio
from speech.codecs import mulaw

BLOCK = 1 << 19  # samples that are coded together
PIECE = audio.RATE // 2  # samples that are looked for together
WAV_HEADER_BYTES = 44

_CHANNELS_AT = 22  # in that header
_LEVELS = np.unique(mulaw.decode(bytes(range(256))))  # from the lowest to the highest
_RANKS = np.zeros(1 << 16, np.uint8)
_RANKS[_LEVELS] = np.arange(len(_LEVELS))


class HasFile(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def sha256(self) -> str: ...


@dataclass(frozen=True)
class StoredFile:
    file: str
    sha256: str


@dataclass(frozen=True)
class Repeat:
    """A stretch of a file that is the whole of another, which must be kept for at least as long."""

    start: int
    end: int
    of: HasFile


Read = Callable[[HasFile], bytes]


def pack(data: bytes, repeats: Iterable[Repeat]) -> bytes:
    view, at, own, pieces = memoryview(data), 0, [], []
    for repeat in repeats:
        if hashlib.sha256(view[repeat.start : repeat.end]).hexdigest() != repeat.of.sha256:
            raise ValueError(f"These bytes are not those of {repeat.of.file}.")
        own.append(zlib.compress(view[at : repeat.start]))
        pieces.append([repeat.of.file, repeat.of.sha256])
        at = repeat.end
    return _written({"between": pieces}, [*own, zlib.compress(view[at:])])


def pack_sound(sound: audio.Samples, earlier: Sequence[tuple[HasFile, bytes]]) -> bytes:
    """Stands for `audio.to_wav(sound)`. `earlier` are WAV files of which it may hold parts."""
    channels, borrowed = list(np.atleast_2d(sound.T)), []
    if earlier:
        copies = [bytearray(each.tobytes()) for each in channels]
        for stored, wav in earlier:
            if stretches := _take_out(_end_to_end(wav).tobytes(), copies):
                borrowed.append([stored.file, stored.sha256, stretches])
        channels = [np.frombuffer(each, np.int16) for each in copies]
    blocks = (each[start : start + BLOCK] for each in channels for start in range(0, len(sound), BLOCK))
    recipe = {"frames": len(sound), "channels": len(channels), "block": BLOCK, "borrowed": borrowed}
    return _written(recipe, list(map(_coded, blocks)))


def unpack(packed: bytes, read: Read) -> bytes:
    recipe = json.loads(line := packed[: packed.index(b"\n") + 1])
    streams = _streams(memoryview(packed)[len(line) :], recipe["streams"])
    if "between" not in recipe:
        return _wav(recipe, streams, read)
    pieces = [next(streams)]
    for other, own in zip(recipe["between"], streams, strict=True):
        pieces += [read(StoredFile(*other)), own]
    return b"".join(pieces)


def _written(recipe: dict[str, Any], streams: list[bytes]) -> bytes:
    return b"".join([json.dumps(recipe | {"streams": list(map(len, streams))}).encode(), b"\n", *streams])


def _streams(data: memoryview, sizes: list[int]) -> Iterator[bytes]:
    for size in sizes:
        yield zlib.decompress(data[:size])
        data = data[size:]


def _end_to_end(wav: bytes) -> audio.Samples:
    """One channel after the other."""
    return np.frombuffer(wav, np.int16, offset=WAV_HEADER_BYTES).reshape(-1, wav[_CHANNELS_AT]).T.ravel()


def _take_out(turn: bytes, channels: list[bytearray]) -> list[list[int]]:
    """Silence what the channels hold of a turn. Each stretch is (channel, start, start in the turn, length).

    It goes piece by piece, because an echo may have been muted in the turn, or silence put into the call.
    """
    stretches: list[list[int]] = []
    number, after = 0, 0
    for start in range(0, len(turn), 2 * PIECE):
        piece = turn[start : start + 2 * PIECE]
        if not piece.strip(b"\0"):
            continue
        for channel, since in ((number, after), *((each, 0) for each in range(len(channels)))):
            if (at := channels[channel].find(piece, since)) >= 0 and at % 2 == 0:
                break
        else:
            continue
        channels[channel][at : at + len(piece)] = bytes(len(piece))
        if stretches and (channel, at, start // 2) == (number, after, sum(stretches[-1][2:])):
            stretches[-1][3] += len(piece) // 2
        else:
            stretches.append([channel, at // 2, start // 2, len(piece) // 2])
        number, after = channel, at + len(piece)
    return stretches


def _coded(samples: audio.Samples) -> bytes:
    """The steps between samples: one byte each if they came as mu-law, or else their low and high bytes."""
    ranks = _RANKS.take(samples)
    values = ranks if np.array_equal(_LEVELS.take(ranks), samples) else samples
    steps = np.diff(values, prepend=values.dtype.type(0))
    # Speech has no repeats for zlib to find, and silence is a run.
    packer = zlib.compressobj(memLevel=6, strategy=zlib.Z_RLE)
    return packer.compress(steps.view(np.uint8).reshape(len(steps), -1).T.tobytes()) + packer.flush()


def _decoded(coded: bytes, length: int) -> audio.Samples:
    steps = np.frombuffer(coded, np.uint8)
    if len(steps) == length:
        return _LEVELS.take(steps.cumsum(dtype=np.uint8))
    return steps.reshape(2, length).T.ravel().view(np.int16).cumsum(dtype=np.int16)


def _wav(recipe: dict[str, Any], streams: Iterator[bytes], read: Read) -> bytes:
    """The samples are decoded in their place in the file, because hours of them are too large to copy."""
    shape = recipe["frames"], recipe["channels"]
    wav = io.BytesIO(audio.wav_header(shape).ljust(WAV_HEADER_BYTES + 2 * shape[0] * shape[1], b"\0"))
    _fill(np.frombuffer(wav.getbuffer()[WAV_HEADER_BYTES:], np.int16).reshape(shape), recipe, streams, read)
    return wav.getvalue()


def _fill(sound: audio.Samples, recipe: dict[str, Any], streams: Iterator[bytes], read: Read) -> None:
    for channel in sound.T:
        for start in range(0, len(channel), recipe["block"]):
            block = channel[start : start + recipe["block"]]
            block[:] = _decoded(next(streams), len(block))
    for file, sha256, stretches in recipe["borrowed"]:
        turn = _end_to_end(read(StoredFile(file, sha256)))
        for number, start, source, length in stretches:
            # Added, because a later stretch may span the silence that an earlier one left.
            sound[start : start + length, number] += turn[source : source + length]
