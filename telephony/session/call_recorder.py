"""The recording of a whole call: both sides, with what was played and keyed when."""

import hashlib
from collections.abc import Sequence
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
                self._caller += mulaw.encode(np.zeros_like(samples) if self.masked else samples)
            case Key(key) if self.hides_keys and key.isdecimal():
                self.hidden_keys.append(len(self._caller))
                self._note(key="x")
            case Key(key):
                self._note(key="x" if self.masked else key)
            case Played() if self._sayso:
                # The caller has heard it all, even if their line sent less audio than that meanwhile.
                missing = max(0, self._sayso[-1].end - len(self._caller))
                self._caller += mulaw.encode(np.zeros(missing, np.int16))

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
        for playing in self._sayso:
            both[playing.start : playing.end, 1] = prompts.render(playing.clips)[
                : playing.end - playing.start
            ]
        return both

    def _note(self, **what: str) -> None:
        if len(self.timeline) < MAX_TIMELINE:
            self.timeline.append({"at": round(len(self._caller) / audio.RATE, 2), **what})


def version_of(sound: audio.Samples) -> str:
    """Names the exact audio that was played."""
    return hashlib.sha256(sound.tobytes()).hexdigest()[:16]
