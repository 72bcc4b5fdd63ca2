"""The recording of a whole call: both sides, with what was played and keyed when."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from speech import audio
from speech.codecs import mulaw
from speech.key_tones import without_key_tones
from telephony import prompts
from telephony.session.line import Audio, Key, LineEvent, Played

MAX_TIMELINE = 1000
NEAR_KEY = 2 * audio.RATE  # a line may report a key as its tone begins, or once it has ended


@dataclass
class _Playing:
    clips: Sequence[prompts.Clip]
    start: int
    end: int


class CallRecorder:
    def __init__(self, *, hides_keys: bool = False) -> None:
        self.hides_keys = hides_keys
        self.hidden_keys: list[int] = []  # the sample at which each came
        self.timeline: list[dict[str, Any]] = []
        self.masked = False  # while true, the caller's side is kept as silence and their keys as "x"
        self._caller = bytearray()  # mu-law: one byte for each sample
        self._sayso: list[_Playing] = []
        self._turns: list[tuple[int, int]] = []  # in samples
        self._masked = bytearray()  # what the silence stands for, which is never stored

    def play(self, clips: Sequence[prompts.Clip]) -> None:
        sound, now = prompts.render(clips), len(self._caller)
        self._sayso.append(_Playing(clips, now, now + len(sound)))
        self._note(played=prompts.text_of(clips), version=version_of(sound))

    def cut_short(self) -> None:
        if self._sayso:
            self._sayso[-1].end = min(self._sayso[-1].end, len(self._caller))

    def take(self, event: LineEvent) -> None:
        match event:
            case Audio(samples):
                self._append(samples)
            case Key(key) if self.hides_keys and key.isdecimal():
                self.hidden_keys.append(len(self._caller))
                self._note(key="x")
            case Key(key):
                self._note(key="x" if self.masked else key)
            case Played() if self._sayso:
                # The caller has heard it all, even if their line sent less audio than that meanwhile.
                missing = max(0, self._sayso[-1].end - len(self._caller))
                self._append(np.zeros(missing, np.int16))

    def _append(self, samples: audio.Samples) -> None:
        self._caller += mulaw.encode(np.zeros_like(samples) if self.masked else samples)
        if self.masked:
            self._masked += mulaw.encode(samples)

    def mask(self, on: bool) -> None:
        self.masked, self._masked = on, bytearray()

    def while_masked(self) -> tuple[int, audio.Samples, audio.Samples, list[int]]:
        """Since the mask went on: that sample, the caller's sound, Sayso's, and where each prompt began."""
        start = len(self._caller) - len(self._masked)
        begun = [each.start - start for each in self._sayso if each.start >= start]
        return start, mulaw.decode(bytes(self._masked)), self._played_since(start), begun

    def note_turn(self, length: int | None = None) -> None:
        """The latest samples need no other hearing: so many of them, or else all so far."""
        now = len(self._caller)
        self._turns.append((0 if length is None else max(now - length, 0), now))

    def between_turns(self) -> Iterator[tuple[int, audio.Samples]]:
        """The first sample of each stretch, and the caller's sound in it."""
        start, now = 0, len(self._caller)
        for begins, ends in (*sorted(self._turns), (now, now)):
            if begins > start:
                yield start, mulaw.decode(bytes(self._caller[start:begins]))
            start = max(start, ends)

    def add_to_timeline(self, entries: Iterable[dict[str, Any]]) -> None:
        """These are kept however full it is."""
        self.timeline = sorted([*self.timeline, *entries], key=lambda each: each["at"])

    def since_playing(self, caption: str, *, next_has_begun: bool) -> tuple[float, float]:
        """The seconds at which the latest prompt that held this text began, and the seconds so far."""
        played = self._sayso[:-1] if next_has_begun else self._sayso  # the next may hold the same text
        starts = (each.start for each in reversed(played) if caption in prompts.text_of(each.clips))
        return round(next(starts, 0) / audio.RATE, 2), round(len(self._caller) / audio.RATE, 2)

    def sound(self) -> audio.Samples:
        """(frames, 2): the caller on the left, Sayso on the right."""
        self.cut_short()
        both = np.zeros((len(self._caller), 2), np.int16)
        both[:, 0] = mulaw.decode(bytes(self._caller))
        for second in {place // audio.RATE * audio.RATE for place in self.hidden_keys}:
            near = slice(max(second - NEAR_KEY, 0), second + audio.RATE + NEAR_KEY)
            both[near, 0] = without_key_tones(both[near, 0])
        both[:, 1] = self._played_since(0)
        return both

    def _played_since(self, start: int) -> audio.Samples:
        """The prompts that began at this sample or later."""
        played = np.zeros(len(self._caller) - start, np.int16)
        for playing in self._sayso:
            if playing.start >= start:
                place = played[playing.start - start : playing.end - start]
                place[:] = prompts.render(playing.clips)[: len(place)]
        return played

    def _note(self, **what: str) -> None:
        if len(self.timeline) < MAX_TIMELINE:
            self.timeline.append({"at": round(len(self._caller) / audio.RATE, 2), **what})


def version_of(sound: audio.Samples) -> str:
    """Names the exact audio that was played."""
    return hashlib.sha256(sound.tobytes()).hexdigest()[:16]
