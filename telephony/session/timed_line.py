"""A line with a clock. Time is counted in the caller's audio, so a busy server never cuts a caller short."""

import time
from collections.abc import Sequence, Sized

import numpy as np

from speech import audio
from speech.asr.acoustic_model import BLOCK_SAMPLES
from speech.echo import LONGEST_DELAY, Echo, cancel_echo, find_echo
from telephony import prompts
from telephony.outcomes import CallOutcome, CallOver
from telephony.session.call_recorder import CallRecorder
from telephony.session.gathering import Gatherer
from telephony.session.line import Audio, HungUpError, Line, LineEvent, Played

MAX_CALL_SECONDS = 20 * 60
ECHO_SECONDS = LONGEST_DELAY + 1  # from the start of a prompt, in which any echo shows
STALL_SECONDS = 30  # how far a peer may fall behind
SLOWEST_PACE = 0.5  # of real time: lost packets and skipped pauses never arrive
# A carrier sends 50 frames for each second of audio. Far more than that is a flood.
EVENTS_PER_SECOND, SPARE_EVENTS = 250, 500


class TimedLine:
    def __init__(self, line: Line, calls: Sized = ()) -> None:
        self._line, self._gatherer = line, Gatherer(line, calls)
        self._kept_up_until = time.monotonic()
        self._should_have_played: float | None = None
        self._echo_ends = 0.0
        self._under_prompt = [audio.silence(0)]  # what came back as the latest one began
        self._sound_ended = 0.0
        self._unattended_since = time.monotonic()
        self._ends_at: float = MAX_CALL_SECONDS
        self._cut_off: CallOutcome | None = None
        self.recorder: CallRecorder | None = None
        self.has_keyed = False
        self.echo: Echo | None = None  # the latest that was found
        self.prompt, self.prompt_began = audio.silence(0), 0.0  # the latest, as far as it was played
        self.is_ahead = False  # that prompt was begun early, and has yet to be asked for
        self.now = 0.0  # seconds of the caller's audio so far

    @property
    def playing(self) -> bool:
        return self._should_have_played is not None or self.now < self._echo_ends

    @property
    def waited(self) -> float:
        """Seconds since the caller last heard a prompt."""
        return 0.0 if self.playing else self.now - self._sound_ended

    def allow(self, seconds: float) -> None:
        """The call ends after this much more audio."""
        self._ends_at, self._cut_off = self.now + seconds, None

    def cut_off(self, outcome: CallOutcome) -> None:
        """End the call from outside it."""
        self._cut_off = outcome

    async def play(
        self, clips: Sequence[prompts.Clip], *, wants_keys: bool = False, ahead: bool = False
    ) -> None:
        """A prompt that was begun `ahead` of its time plays on, if it is the next to be asked for."""
        sound = prompts.render(clips)
        if self.is_ahead and np.array_equal(sound, self.prompt):
            self.is_ahead = ahead
            return
        await self.interrupt()
        self.prompt, self.prompt_began, self.is_ahead = sound, self.now, ahead
        self._under_prompt = [audio.silence(0)]
        self._expect_echo()
        self._should_have_played = time.monotonic() + audio.seconds(sound)
        if self.recorder:
            self.recorder.play(clips)
        await self._line.play(sound, prompts.captions_of(clips), wants_keys)

    def notice_echo(self) -> Echo | None:
        """Any echo of the prompt so far. From then on, the line is `playing` until each echo ends."""
        if echo := find_echo(self.prompt, np.concatenate(self._under_prompt)):
            self.echo = echo
            self._expect_echo()
        return echo

    def _expect_echo(self) -> None:
        if self.echo:
            self._echo_ends = self.prompt_began + self.echo.delay + audio.seconds(self.prompt)

    def without_echo(self, latest: audio.Samples) -> audio.Samples | None:
        """Audio that ends now, less the prompt's echo. None if it holds none."""
        since = self._samples_since_prompt
        before, under = np.split(latest, [max(len(latest) - since, 0)])
        missed = since - len(under)
        cancelled = cancel_echo(self.prompt, np.pad(under, (missed, 0)))
        return None if cancelled is None else np.concatenate([before, cancelled[missed:]])

    @property
    def _samples_since_prompt(self) -> int:
        return round((self.now - self.prompt_began) * audio.RATE)

    async def interrupt(self) -> None:
        """Stop any prompt, and start counting the wait from here."""
        if self.playing:
            self.prompt = self.prompt[: self._samples_since_prompt]
            if self.recorder:
                self.recorder.cut_short()
            await self._line.stop_playing()
        self._should_have_played, self._sound_ended, self._echo_ends = None, self.now, 0.0
        self.is_ahead = False

    async def receive(self, wanted: int = BLOCK_SAMPLES) -> LineEvent:
        """Audio comes in pieces of `wanted` samples, unless something happens sooner."""
        if self._cut_off:
            raise CallOver(self._cut_off)
        # The peer is not behind by the time for which we were not listening, as when a recogniser hangs.
        away = time.monotonic() - self._unattended_since
        self._kept_up_until += away
        if self._should_have_played:
            self._should_have_played += away
        if (echo_left := round((self._echo_ends - self.now) * audio.RATE)) > 0:
            wanted = min(wanted, echo_left)  # what follows the echo may be the answer
        event = await self._gatherer.receive(wanted)
        self._unattended_since = time.monotonic()
        if self.recorder:
            self.recorder.take(event)
        if isinstance(event, Audio):
            before, self.now = self.now, self.now + audio.seconds(event.samples)
            if before < self.prompt_began + ECHO_SECONDS:
                self._under_prompt.append(event.samples)
            earned = (self.now - before) / SLOWEST_PACE
            self._kept_up_until = min(self._kept_up_until + earned, time.monotonic())
            if self.now > self._ends_at:
                raise CallOver(CallOutcome.TOO_LONG)
        elif isinstance(event, Played):
            self._should_have_played, self._sound_ended = None, self.now
            self.notice_echo()
        else:
            self.has_keyed = True
        self._drop_a_broken_peer()
        return event

    def _drop_a_broken_peer(self) -> None:
        behind_since = min(self._kept_up_until, self._should_have_played or float("inf"))
        if time.monotonic() - behind_since > STALL_SECONDS:
            raise HungUpError("The line has stalled.")
        if self._gatherer.frames > SPARE_EVENTS + EVENTS_PER_SECOND * self.now:
            raise HungUpError("The line is flooding.")
