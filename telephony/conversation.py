"""Carrying out the dialogue's actions on the line: playing prompts, collecting keys and hearing turns."""

import logging
from collections.abc import Callable
from functools import partial

import numpy as np

from compliance.engine import listening
from compliance.engine.listening import Listener, Turn
from compliance.engine.verdict import Reason
from signatures.models import Step
from speech import audio
from telephony.actions import AskKeys, Heard, Listen, Say, StartRecording
from telephony.line import Audio, Key, LineEvent
from telephony.outcomes import CallOver, Outcome
from telephony.recognisers import RecogniserError, Recognisers
from telephony.tape import Tape
from telephony.timed_line import TimedLine

logger = logging.getLogger(__name__)

ANSWER_SECONDS = 10  # for a first key or word, and between keys
FEED_SAMPLES = 5 * audio.CHUNK  # fewer, larger messages to the recogniser
REPEAT_KEY, DONE_KEY, HELP_KEY = "*", "#", "0"


class Conversation:
    def __init__(self, line: TimedLine, recognisers: Recognisers) -> None:
        self.line = line
        self.recognisers = recognisers
        self._has_help_line = False

    def start_recording(self, action: StartRecording) -> None:
        self.line.tape, self._has_help_line = Tape(), action.has_help_line

    async def _receive(self) -> LineEvent:
        event = await self.line.receive()
        if self._has_help_line and isinstance(event, Key) and event.key == HELP_KEY:
            raise CallOver(Outcome.TRANSFERRED)
        return event

    async def say(self, action: Say) -> None:
        await self.line.play(action.clips)
        while self.line.playing:
            await self.line.receive()

    async def ask_keys(self, action: AskKeys) -> str:
        await self.line.play(action.clips)
        keys = ""
        while len(keys) < action.count and self.line.waited < ANSWER_SECONDS:
            match await self._receive():
                case Key(key) if key.isdecimal():
                    keys += key
                    await self.line.interrupt()
                case Key(key) if key == REPEAT_KEY:
                    keys = ""
                    await self.line.play(action.clips)
                case Key(key) if key == DONE_KEY and keys:
                    break
        await self.line.interrupt()
        return keys

    async def listen(self, action: Listen) -> Heard | None:
        try:
            while True:
                await self.line.play(action.clips)
                if heard := await self._hear(action):
                    return heard
        except RecogniserError:
            logger.exception("A recogniser failed, so the caller is asked again.")
            return None

    async def _hear(self, action: Listen) -> Heard | None:
        """The caller's turn, or None if they ask for the prompt again."""
        if action.step != Step.STATEMENT:
            # The prompt holds the very words wanted, so its echo must not be taken for the answer.
            during_prompt = await self._hear_turn(action, only_during_prompt=True)
            if during_prompt is None or during_prompt.verdict.reason is Reason.REFUSAL:
                return during_prompt
        return await self._hear_turn(action)

    async def _hear_turn(self, action: Listen, *, only_during_prompt: bool = False) -> Heard | None:
        fed, unfed = [audio.silence(0)], audio.silence(0)
        turn, ends_by = Turn.WAITING, self.line.now + _longest_turn(action)
        async with self.recognisers.listening(_listener_for(action)) as ear:
            while turn is not Turn.OVER and self.line.now < ends_by:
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
                    case Key():
                        await self.line.interrupt()
                if len(unfed) >= FEED_SAMPLES:
                    turn = await ear.feed(unfed)
                    fed, unfed = [*fed, unfed], audio.silence(0)
                    if turn is not Turn.WAITING and not only_during_prompt:
                        await self.line.interrupt()
            heard = Heard(await ear.finish(), np.concatenate(fed))
        while only_during_prompt and self.line.playing and heard.verdict.reason is not Reason.REFUSAL:
            await self._receive()
        return heard


def _longest_turn(action: Listen) -> float:
    return min(30 + 1.5 * len(action.asked.split()), audio.MAX_SECONDS - 10)


def _listener_for(action: Listen) -> Callable[[], Listener]:
    if isinstance(action.expected, str):
        return partial(listening.listen_for_digits, action.expected)
    if action.step == Step.TERM:
        return partial(listening.listen_for_term, action.expected)
    return partial(
        listening.listen_for_statement, action.expected, action.min_share or listening.DEFAULT_MIN_SHARE
    )
