"""Reading all the sound that a file holds, and noting what could not be read. Use it through `audio`."""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from speech.codecs import containers

Samples = NDArray[np.int16]

RATE = 8000

# A playlist posing as audio could otherwise make FFmpeg open other files.
_CONTAINERS = {
    "format_whitelist": "wav,mp3,flac,ogg,mov,matroska,aac,amr,aiff,caf,gsm,au,asf",
    "protocol_whitelist": "none",
}
_STATE_THEIR_LENGTH = ("flac", "ogg", "mov", "matroska", "au")  # for the others, FFmpeg may only guess
_BARE_STREAMS = ("mp3", "aac")  # packet follows packet, and FFmpeg steps over damage without a word
# AMR packets this short only mark 20 ms of silence, and FFmpeg cannot decode them.
_AMR_SILENCE_BYTES = 6
_LOWEST_RATE = 4000  # far below this, one small packet would resample to gigabytes
_JITTER = 0.15  # seconds by which an undamaged file's times may be out
# Neither joins nor faults need yield any sound, so the limit on length would not stop them.
_MOST_JOINS = 50
_MOST_FAULTS = 1000


class AudioError(ValueError):
    """The bytes are not audio that Sayso can use. The message says why."""


class TooLongError(AudioError):
    pass


@dataclass(frozen=True, order=True)
class Loss:
    at: float  # seconds into the decoded sound, which goes straight on from there
    seconds: float  # an estimate


@dataclass(frozen=True)
class Decoded:
    sound: Samples  # (frames, channels)
    losses: tuple[Loss, ...]

    @property
    def seconds_lost(self) -> float:
        return round(sum(loss.seconds for loss in self.losses), 2)


def read(data: bytes, max_seconds: int, *, mixed: bool) -> Decoded:
    """Joined files follow one another, and tracks lie side by side as channels, unless they are `mixed`."""
    if len(parts := list(islice(containers.parts_of(data), _MOST_JOINS + 1))) > _MOST_JOINS:
        raise AudioError(f"The file was joined from more than {_MOST_JOINS} recordings.")
    sounds, losses, length = [], [], 0
    for part in parts:
        decoded = _read_part(part, _LengthLimit(max_seconds, length), mixed)
        losses += [Loss(round(length / RATE + each.at, 1), each.seconds) for each in decoded.losses]
        sounds.append(decoded.sound)
        length += len(decoded.sound)
    if length == 0:
        raise AudioError("The file holds no sound.")
    return Decoded(_in_turn(sounds), tuple(losses))


@dataclass(frozen=True)
class _LengthLimit:
    max_seconds: int
    used: int

    def require(self, samples: int) -> None:
        """Headers lie about length, so count what comes out."""
        if self.used + samples > self.max_seconds * RATE:
            raise TooLongError(f"The recording is longer than {self.max_seconds // 60} minutes.")


@dataclass
class _Track:
    limit: _LengthLimit
    mixed: bool
    # One for each format, with its number of channels. A buffer grows in place, where a list would be joined.
    buffers: list[tuple[bytearray, int]] = field(default_factory=list)
    length: int = 0
    # By place. One loss may show both as seconds that the clock skips, and as bytes that were not read.
    skipped: dict[float, float] = field(default_factory=lambda: defaultdict(float))
    unread: dict[float, int] = field(default_factory=lambda: defaultdict(int))
    faults: int = 0
    bytes_read: int = 0
    starts: float | None = None  # by the file's own clock
    ends: float = 0.0
    resamplers: list[av.AudioResampler] = field(default_factory=list)
    shape: tuple[int, str, str] | None = None

    @property
    def pieces(self) -> list[Samples]:
        return [
            np.frombuffer(buffer, np.int16).reshape(-1, width) for buffer, width in self.buffers if buffer
        ]

    def take(self, packet: av.Packet) -> bool:
        """False if the packet is damaged."""
        try:
            frames = [_amr_silence(packet)] if _marks_silence(packet) else packet.decode()
        except av.FFmpegError:
            return False
        self.bytes_read += packet.size
        for frame in frames:
            assert isinstance(frame, av.AudioFrame)
            self._fit(frame)
            self._keep_time(frame)
            self._keep(self.resamplers[-1].resample(frame))
        return True

    def miss(self, size: int) -> None:
        self.unread[self._place()] += size
        self.faults += size > 0
        if self.faults > _MOST_FAULTS:
            raise AudioError("The file is too badly damaged to be read.")

    def skip_to(self, time: float) -> None:
        if time - self.ends > _JITTER:
            self.skipped[self._place()] += time - self.ends

    def flush(self) -> None:
        for resampler in self.resamplers[-1:]:
            self._keep(resampler.resample(None))

    def losses(self) -> list[Loss]:
        per_byte = self.length / RATE / max(self.bytes_read, 1)
        places = {*self.skipped, *self.unread}
        lost = {at: round(max(self.skipped[at], self.unread[at] * per_byte), 2) for at in places}
        return [Loss(at, seconds) for at, seconds in lost.items() if seconds]

    def _place(self) -> float:
        return round(self.length / RATE, 1)

    def _fit(self, frame: av.AudioFrame) -> None:
        """The format changes where unlike files were joined."""
        if self.shape == (shape := (frame.sample_rate, frame.layout.name, frame.format.name)):
            return
        if frame.sample_rate < _LOWEST_RATE:
            raise AudioError(f"A sample rate of {frame.sample_rate} Hz is too low for speech.")
        if len(self.resamplers) > _MOST_JOINS:
            raise AudioError("The file is damaged: its format keeps changing.")
        _require_two_at_most(channels := 1 if self.mixed else frame.layout.nb_channels)
        self.flush()
        self.resamplers.append(av.AudioResampler("s16", ("mono", "stereo")[channels - 1], RATE))
        self.buffers.append((bytearray(), channels))
        self.shape = shape

    def _keep_time(self, frame: av.AudioFrame) -> None:
        begins = self.ends if frame.time is None else frame.time
        if self.starts is None:
            self.starts = begins
        else:
            self.skip_to(begins)
        self.ends = begins + frame.samples / frame.sample_rate

    def _keep(self, frames: list[av.AudioFrame]) -> None:
        for frame in frames:
            self.length += frame.samples
            self.limit.require(self.length)
            self.buffers[-1][0].extend(frame.to_ndarray().tobytes())


def stated_seconds(data: bytes) -> float:
    """By the file's header, which may be wrong or silent. Nothing is decoded."""
    with _opened(data) as container:
        return (container.duration or 0) / av.time_base


@contextmanager
def _opened(data: bytes) -> Iterator[InputContainer]:
    try:
        with av.open(
            io.BytesIO(data),
            mode="r",
            format="gsm" if containers.is_gsm(data) else None,
            container_options=_CONTAINERS,
            metadata_errors="ignore",
        ) as container:
            _require_readable(container, data)
            yield container
    except av.FFmpegError as error:
        raise AudioError(f"The file is damaged or is not audio ({error.strerror}).") from error


def _read_part(data: bytes, limit: _LengthLimit, mixed: bool) -> Decoded:
    with _opened(data) as container:
        tracks = {stream.index: _Track(limit, mixed) for stream in container.streams.audio}
        _demux(container, data, tracks)
    if any(track.faults and not track.length for track in tracks.values()):
        raise AudioError("The file is damaged or is not audio (none of its sound can be decoded).")
    sound = _side_by_side([track for track in tracks.values() if track.length], limit)
    if mixed and sound.shape[1] > 1:
        sound = sound.mean(axis=1, keepdims=True, dtype=np.float32).astype(np.int16)
    return Decoded(sound, tuple(sorted(loss for track in tracks.values() for loss in track.losses())))


def _require_readable(container: InputContainer, data: bytes) -> None:
    if not (streams := container.streams.audio):
        raise AudioError("The file has no audio track.")
    if len(streams) > 2:
        raise AudioError(f"The file has {len(streams)} audio tracks, and Sayso takes one or two.")
    if any(stream.codec_context is None for stream in streams):
        raise AudioError("The audio is in a coding that Sayso cannot read.")
    # FFmpeg's mistake would turn such a file into noise.
    if containers.is_big_endian_wav(data) and streams[0].codec_context.name.endswith("le"):
        raise AudioError("The file is a big-endian WAV (RIFX). Save it as an ordinary WAV.")


def _demux(container: InputContainer, data: bytes, tracks: dict[int, _Track]) -> None:
    kind, unpadded = container.format.name.partition(",")[0], data.rstrip(containers.PADDING)
    first = last = range(0)  # the places of packets in the file
    try:
        for packet in container.demux(container.streams.audio):
            track, start = tracks[packet.stream.index], last.stop if packet.pos is None else packet.pos
            place = range(start, start + packet.size)
            if kind in _BARE_STREAMS and last and start > last.stop:
                track.miss(containers.sound_bytes(unpadded[last.stop : start]))
            if not track.take(packet):
                track.miss(containers.sound_bytes(unpadded[start : place.stop]))
            if place and packet.pos is not None and start >= last.start:
                first, last = first or place, place
        unread = containers.lost_at_the_end(data, kind, first=first, last=last)
    except av.FFmpegError:
        unread = containers.sound_bytes(unpadded[last.stop :])
    for track in tracks.values():
        track.flush()
    longest = max(tracks.values(), key=lambda track: track.ends)
    longest.miss(unread)
    if kind in _STATE_THEIR_LENGTH and len(container.streams) == len(tracks):  # a video may run on
        longest.skip_to((container.duration or 0) / av.time_base)


def _marks_silence(packet: av.Packet) -> bool:
    return 0 < packet.size <= _AMR_SILENCE_BYTES and packet.stream.codec_context.name.startswith("amr")


def _amr_silence(packet: av.Packet) -> av.AudioFrame:
    rate = packet.stream.codec_context.sample_rate
    frame = av.AudioFrame.from_ndarray(np.zeros((1, rate // 50), np.float32), "fltp", "mono")
    frame.sample_rate = rate
    return frame


def _side_by_side(tracks: list[_Track], limit: _LengthLimit) -> Samples:
    if len(tracks) < 2:
        return _in_turn([piece for track in tracks for piece in track.pieces])
    earliest = min(track.starts or 0 for track in tracks)
    delays = [round(((track.starts or 0) - earliest) * RATE) for track in tracks]
    limit.require(length := max(delay + track.length for delay, track in zip(delays, tracks, strict=True)))
    sounds = [_without_a_twin(_in_turn(track.pieces)) for track in tracks]
    _require_two_at_most(sum(sound.shape[1] for sound in sounds))
    placed = zip(sounds, delays, strict=True)
    return np.hstack([np.pad(each, ((delay, length - delay - len(each)), (0, 0))) for each, delay in placed])


def _without_a_twin(sound: Samples) -> Samples:
    """Recorders save one microphone as a track of two channels, which differ only by the codec's noise."""
    left, right = sound[:, 0].astype(np.int32), sound[:, -1]
    return sound[:, :1] if np.abs(left - right).max() <= np.abs(left).max() / 50 else sound


def _in_turn(sounds: list[Samples]) -> Samples:
    """Where one channel is joined to two, it is heard on both."""
    if not sounds:
        return np.zeros((0, 1), np.int16)
    if len(sounds) == 1:  # two hours are not copied again
        return sounds[0]
    width = max(each.shape[1] for each in sounds)
    return np.concatenate([np.broadcast_to(each, (len(each), width)) for each in sounds])


def _require_two_at_most(channels: int) -> None:
    if channels > 2:
        raise AudioError(f"The file has {channels} channels, and Sayso takes one or two.")
