"""Turn-taking: when a caller's turn begins and ends, with barge-in, early answers and echoes."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from compliance.engine.listening import Turn
from compliance.engine.turn_clock import WAIT_AFTER_LAST_WORD
from compliance.engine.verdict import Reason
from speech import audio
from speech.asr.acoustic_model import BLOCK_SAMPLES
from speech.echo import Echo
from telephony.recognition.matchers import BargeIn, Matcher
from telephony.recognition.recogniser_process import MakeListener
from telephony.recognition.recognisers import Recognisers, RemoteListener
from telephony.session.line import Audio, Key, LineEvent, Played
from telephony.session.timed_line import TimedLine

REPEAT_KEY, DONE_KEY, HELP_KEY = "*", "#", "0"  # at any point in a call
ANSWER_SECONDS = 10  # for a first key or word, and between keys
STRAY_SECONDS = 1.5  # a key this soon into a prompt may have been meant for the step before
CORRECTION_SECONDS = 1.0  # in which another key takes the place of one that answered
_NOTHING = audio.silence(0)


class Heard(NamedTuple):
    result: Any  # the listener's
    samples: audio.Samples


AnswerEarly = Callable[[Heard], Awaitable[None]]  # may start the prompt that follows this provisional result


def outlasts_the_wait(prompt: audio.Samples) -> bool:
    """Whether a caller who has heard all of it has had their time to take back what they said before it."""
    return audio.seconds(prompt) >= WAIT_AFTER_LAST_WORD


@dataclass
class _EchoError(Exception):
    """What seemed to be the caller may have been the prompt, so their turn must start afresh."""

    echo: Echo
    heard: audio.Samples


@dataclass
class _AnsweredByKey(Exception):
    key: str


@dataclass
class _Feed:
    """A turn's audio, which goes to its listener a block at a time: it learns nothing from less."""

    listener: RemoteListener
    turn: Turn = Turn.WAITING
    provisional: Any = None
    _pieces: list[audio.Samples] = field(default_factory=lambda: [_NOTHING])
    _first_unfed: int = 0
    _length: int = 0

    @property
    def samples(self) -> audio.Samples:
        return np.concatenate(self._pieces)

    @property
    def wanted(self) -> int:
        """The samples that will complete the next block."""
        return BLOCK_SAMPLES - self._length % BLOCK_SAMPLES

    async def add(self, samples: audio.Samples, *, wants_provisional: bool = False) -> None:
        self._pieces.append(samples)
        blocks, self._length = self._length // BLOCK_SAMPLES, self._length + len(samples)
        if self._length // BLOCK_SAMPLES > blocks:
            await self._send(wants_provisional=wants_provisional)

    async def finish(self) -> Heard:
        if self._first_unfed < len(self._pieces):
            await self._send(wants_provisional=False)
        return Heard(await self.listener.finish(), self.samples)

    async def _send(self, *, wants_provisional: bool) -> None:
        unfed, self._first_unfed = np.concatenate(self._pieces[self._first_unfed :]), len(self._pieces)
        self.turn, self.provisional = await self.listener.feed(unfed, wants_provisional=wants_provisional)


class TurnTaker:
    def __init__(
        self, line: TimedLine, recognisers: Recognisers, receive: Callable[[int], Awaitable[LineEvent]]
    ) -> None:
        self._line, self._recognisers, self._next_event = line, recognisers, receive
        self._answer_keys, self._strays_until = "", 0.0

    async def hear(self, matcher: Matcher[Any], answer_early: AnswerEarly) -> Heard | str | None:
        """The turn, or the key that answered instead. None if the caller asks for the prompt again."""
        strays = math.inf if matcher.barge_in is BargeIn.NOTHING else STRAY_SECONDS
        self._answer_keys, self._strays_until = matcher.keys, self._line.prompt_began + strays
        try:
            return await self._hear(matcher, answer_early)
        except _AnsweredByKey as answered:
            await self._line.interrupt()
            return await self._corrected(answered.key)
        finally:
            self._answer_keys = ""

    async def _corrected(self, key: str) -> str:
        """Under the next prompt, a caller's correction of a slip would be dropped as a stray."""
        while len(self._answer_keys) > 1 and self._line.waited < CORRECTION_SECONDS:
            event = await self._next_event(BLOCK_SAMPLES)
            if isinstance(event, Key) and event.key in self._answer_keys:
                key = event.key
        return key

    async def wait_for_prompt(self) -> bool:
        """False if the caller asks to hear it again."""
        while self._line.playing:
            if await self._receive() == Key(REPEAT_KEY):
                return False
        return True

    async def _receive(self, wanted: int = BLOCK_SAMPLES) -> LineEvent:
        event = await self._next_event(wanted)
        if isinstance(event, Key) and event.key in self._answer_keys and not self._is_stray():
            raise _AnsweredByKey(event.key)
        return event

    def _is_stray(self) -> bool:
        return self._line.playing and self._line.now <= self._strays_until

    async def _hear(self, matcher: Matcher[Any], answer_early: AnswerEarly) -> Heard | None:
        word_model = self._recognisers.word_model
        listener, longest = matcher.listener(word_model), matcher.longest
        if matcher.barge_in is BargeIn.REFUSAL:
            if (sound := await self._first_sound_under_prompt()) is None:
                return None
            if len(sound):
                early = await self._hear_under_prompt(matcher.refusal_listener(word_model), sound)
                if early is None or early.result.reason is Reason.REFUSAL:
                    return early
        try:
            return await self._hear_turn(
                listener, longest, answer_early, barge_in=matcher.barge_in is BargeIn.ANSWER
            )
        except _EchoError as error:
            if (begun := await self._wait_out(error.echo, error.heard)) is None:
                return None
            return await self._hear_turn(listener, longest, answer_early, barge_in=True, begun=begun)

    async def _wait_out(self, echo: Echo, heard: audio.Samples) -> audio.Samples | None:
        """The words with which the caller breaks in, if any, or None if they ask for the prompt again."""
        while not len(begun := echo.caller_in(heard)) and self._line.playing:
            match await self._receive():
                case Audio(samples):
                    heard = np.concatenate([heard[-audio.RATE :], samples])
                case Key(key) if key == REPEAT_KEY:
                    return None
        await self._line.interrupt()
        return begun

    async def _first_sound_under_prompt(self) -> audio.Samples | None:
        """With the quiet before it. Empty if there is none, or None if the prompt is asked for again."""
        heard = [_NOTHING]
        while self._line.playing:
            match await self._receive():
                case Audio(samples):
                    heard.append(samples)
                    if audio.is_audible(samples):
                        return np.concatenate(heard)
                case Key(key) if key == REPEAT_KEY:
                    return None
        return _NOTHING

    async def _hear_under_prompt(self, listener: MakeListener, begun: audio.Samples) -> Heard | None:
        """What the caller says while the prompt plays on."""
        async with self._recognisers.listening(listener) as remote:
            feed = _Feed(remote)
            await feed.add(begun)
            while feed.turn is not Turn.OVER and self._line.playing:
                match await self._receive(feed.wanted):
                    case Audio(samples):
                        await feed.add(samples)
                    case Key(key) if key == REPEAT_KEY and feed.turn is Turn.WAITING:
                        return None
                    case Key(key) if key == DONE_KEY and feed.turn is not Turn.WAITING:
                        break
            heard = await feed.finish()
        return await self._without_echo(listener, heard) if heard.result.reason is Reason.REFUSAL else heard

    async def _hear_turn(
        self,
        listener: MakeListener,
        longest: float,
        answer_early: AnswerEarly,
        *,
        barge_in: bool,
        begun: audio.Samples = _NOTHING,
    ) -> Heard | None:
        line = self._line
        async with self._recognisers.listening(listener) as remote:  # it is made while the prompt plays
            if not barge_in and not await self.wait_for_prompt():
                return None
            feed, ends_at = _Feed(remote), line.now + longest
            await feed.add(begun)
            if not await self._hear_answer(feed, ends_at):
                return None
            if feed.provisional and not line.echo:  # which could drown a late "no"
                await answer_early(Heard(feed.provisional, feed.samples))
            answered_early = line.is_ahead
            if feed.provisional:
                await self._hear_afterthought(feed, ends_at)
            heard = await feed.finish()
        return await self._without_echo(listener, heard) if answered_early else heard

    async def _hear_answer(self, feed: _Feed, ends_at: float) -> bool:
        """Until the turn is over or seems to be. False if the caller asks for the prompt again."""
        line = self._line
        while feed.turn is not Turn.OVER and not feed.provisional and line.now < ends_at:
            if (is_waiting := feed.turn is Turn.WAITING) and line.waited > ANSWER_SECONDS:
                break
            match await self._receive(feed.wanted):
                case Audio(samples):
                    await feed.add(samples, wants_provisional=True)
                case Key(key) if key == REPEAT_KEY and is_waiting:
                    return False
                case Key(key) if key == DONE_KEY and not is_waiting:
                    break
                case Key() if not self._is_stray():
                    await line.interrupt()
            if is_waiting and feed.turn is not Turn.WAITING and line.playing:
                if echo := line.notice_echo():
                    raise _EchoError(echo, feed.samples)
                await line.interrupt()
        return True

    async def _hear_afterthought(self, feed: _Feed, ends_at: float) -> None:
        """The rest of the turn, under the next prompt. That stops if the caller has more to say."""
        line, self._strays_until = self._line, 0  # a key can take the answer back too
        while feed.turn is not Turn.OVER and line.now < ends_at:
            match await self._receive(feed.wanted):
                case Audio(samples):
                    await feed.add(samples)
                    if feed.turn is Turn.SPEAKING:
                        await line.interrupt()
                case Key(key) if key == DONE_KEY:
                    return
                case Played() if line.is_ahead and outlasts_the_wait(line.prompt):
                    return  # whatever comes now is the answer to it

    async def _without_echo(self, listener: MakeListener, heard: Heard) -> Heard:
        """If the turn holds the echo of the latest prompt, it is heard again without that."""
        if (samples := self._line.without_echo(heard.samples)) is None:
            return heard
        async with self._recognisers.listening(listener) as remote:
            await remote.feed(samples)
            return Heard(await remote.finish(), samples)
