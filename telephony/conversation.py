"""Carrying out the dialogue's actions on the line: playing prompts, collecting keys and hearing turns."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from compliance.engine import listening
from compliance.engine.listening import Listener, Turn
from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason
from signatures.models import Step
from speech import audio
from telephony.actions import AllowHelp, AskKeys, Heard, Listen, Say, UsePack
from telephony.line import Audio, Key, LineEvent
from telephony.outcomes import CallOver, Outcome
from telephony.packs.pack import Pack
from telephony.prompts import Clip, Prompt
from telephony.recognisers import RecogniserError, Recognisers
from telephony.sound_listener import Sound, SoundListener
from telephony.tape import Tape
from telephony.timed_line import TimedLine
from telephony.voice_actions import Capture, Mask
from verification.phrases import prints

logger = logging.getLogger(__name__)

ANSWER_SECONDS = 10  # for a first key or word, and between keys
STRAY_SECONDS = 1.5  # a key this soon into a prompt may have been meant for the step before
LONGEST_CAPTURE = 35  # seconds
FEED_SAMPLES = 5 * audio.CHUNK  # fewer, larger messages to the recogniser
REPEAT_KEY, DONE_KEY, HELP_KEY = "*", "#", "0"


class _EchoError(Exception):
    """What seemed to be the caller was the prompt, so their turn starts after it."""


class Conversation:
    def __init__(self, line: TimedLine, recognisers: Recognisers) -> None:
        self.line = line
        self.recognisers = recognisers
        self._on_help_key: Outcome | None = None
        self._pack: Pack | None = None
        self._said: tuple[Clip, ...] = ()  # since the last question

    def start_recording(self) -> None:
        self.line.tape = Tape()

    def allow_help(self, action: AllowHelp) -> None:
        self._on_help_key = action.outcome

    def use_pack(self, action: UsePack) -> None:
        self._pack = action.pack

    def mask(self, action: Mask) -> None:
        if self.line.tape:
            self.line.tape.masked = action.on

    async def _play(self, clips: tuple[Clip, ...]) -> None:
        await self.line.play(self._pack.spoken(clips) if self._pack else clips)

    async def _receive(self) -> LineEvent:
        event = await self.line.receive()
        if self._on_help_key and isinstance(event, Key) and event.key == HELP_KEY:
            raise CallOver(self._on_help_key)
        return event

    async def say(self, action: Say) -> None:
        await self._play(action.clips)
        while not await self._wait_for_prompt():
            await self._play(action.clips)
        self._said += action.clips

    async def say_goodbye(self, farewell: tuple[Clip, ...]) -> None:
        self._on_help_key = None  # the outcome is settled
        await self.say(Say((*farewell, Prompt.GOODBYE)))

    async def _ask(self, question: tuple[Clip, ...]) -> tuple[Clip, ...]:
        """Play a question, and return what the repeat key plays: a notice that led up to it, too."""
        await self._play(question)
        said, self._said = self._said, ()
        return (*said, *question)

    async def ask_keys(self, action: AskKeys) -> str:
        again, keys = await self._ask(action.clips), ""
        strays, began = action.strays, self.line.now
        while len(keys) < action.count and self.line.waited < ANSWER_SECONDS:
            if strays and (self.line.now > began + STRAY_SECONDS or not self.line.playing):
                keys, strays = "", 0
            match await self._receive():
                case Key(key) if key.isdecimal():
                    keys += key
                    if len(keys) > strays:
                        strays = 0
                        await self.line.interrupt()
                case Key(key) if key == REPEAT_KEY:
                    keys = ""
                    await self._play(again)
                case Key(key) if key == DONE_KEY and keys:
                    break
        await self.line.interrupt()
        return keys

    async def listen(self, action: Listen | Capture) -> Heard | Sound | None:
        again = await self._ask(action.clips)
        try:
            while True:
                hearing = self._hear(action) if isinstance(action, Listen) else self._capture(action)
                if heard := await hearing:
                    return heard
                await self._play(again)
        except RecogniserError:
            logger.exception("A recogniser failed, so the caller is asked again.")
            return None

    async def _hear(self, action: Listen) -> Heard | None:
        """The caller's turn, or None if they ask for the prompt again."""
        listener = partial(_listener_for(action), word_model=self.recognisers.word_model)
        longest = _longest_turn(action)
        # Only a statement may be read over its prompt. Any other prompt holds the very words wanted.
        may_talk_over = action.step == Step.STATEMENT
        with suppress(_EchoError):
            turn = await self._hear_turn(listener, longest, only_during_prompt=not may_talk_over)
            if turn is None:
                return None
            if may_talk_over or turn[0].reason is Reason.REFUSAL:
                return Heard(*turn)
        if not await self._wait_for_prompt():
            return None
        return Heard(*turn) if (turn := await self._hear_turn(listener, longest)) else None

    async def _capture(self, action: Capture) -> Sound | None:
        choice = prints.choice_for(action.kind)
        choice = choice if action.of_voice else replace(choice, speaker_model=None)
        listener = partial(SoundListener, choice, action.expected_seconds)
        async with self.recognisers.listening(listener):  # its models load while the prompt plays
            if not await self._wait_for_prompt():
                return None
        turn = await self._hear_turn(listener, LONGEST_CAPTURE)
        return Sound(turn[1], turn[0]) if turn else None

    async def _wait_for_prompt(self) -> bool:
        """False if the caller asks to hear it again."""
        while self.line.playing:
            if await self._receive() == Key(REPEAT_KEY):
                return False
        return True

    async def _hear_turn(
        self, listener: Callable[[], Any], longest: float, *, only_during_prompt: bool = False
    ) -> tuple[Any, audio.Samples] | None:
        """What the listener made of the turn, and its audio."""
        fed, unfed = [audio.silence(0)], audio.silence(0)
        turn, began = Turn.WAITING, self.line.now
        async with self.recognisers.listening(listener) as ear:
            while turn is not Turn.OVER and self.line.now < began + longest:
                if only_during_prompt and not self.line.playing:
                    break
                if turn is Turn.WAITING and self.line.waited > ANSWER_SECONDS:
                    break
                match await self._receive():
                    case Audio(samples):
                        unfed = np.concatenate([unfed, samples])
                    case Key(key) if key == REPEAT_KEY and turn is Turn.WAITING:
                        return None
                    case Key(key) if key == DONE_KEY and turn is Turn.SPEAKING:
                        break
                    case Key() if not only_during_prompt and self.line.now > began + STRAY_SECONDS:
                        await self.line.interrupt()
                if len(unfed) >= FEED_SAMPLES:
                    before, turn = turn, await ear.feed(unfed)
                    fed, unfed = [*fed, unfed], audio.silence(0)
                    if before is Turn.WAITING and turn is not Turn.WAITING and self.line.playing:
                        echoes = self.line.notice_echo(np.concatenate(fed))
                        if only_during_prompt:
                            continue
                        if echoes:
                            raise _EchoError
                        await self.line.interrupt()
            return await ear.finish(), np.concatenate(fed)


def _longest_turn(action: Listen) -> float:
    return min(30 + 1.5 * len(action.asked.split()), audio.MAX_SECONDS - 10)


def _listener_for(action: Listen) -> Callable[..., Listener]:
    if isinstance(action.expected, str):
        return partial(listening.listen_for_digits, action.expected)
    assert isinstance(action.expected, Statement)
    if action.step == Step.TERM:
        return partial(listening.listen_for_term, action.expected)
    return partial(
        listening.listen_for_statement, action.expected, action.min_share or listening.DEFAULT_MIN_SHARE
    )
