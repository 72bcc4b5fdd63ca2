"""Talking with the caller: playing prompts, collecting keys and hearing turns."""

import asyncio
import logging
from typing import Any

from speech.asr.acoustic_model import BLOCK_SAMPLES
from telephony import prompts
from telephony.dialogue.actions import AskKeys
from telephony.outcomes import CallOutcome, CallOver
from telephony.packs.pack import Pack
from telephony.prompts import Clip, Prompt
from telephony.recognition.matchers import Matcher
from telephony.recognition.recognisers import RecogniserError, Recognisers
from telephony.session.call_voice import CallVoice, Hold
from telephony.session.line import Key, LineEvent
from telephony.session.rehearsal import Prompting
from telephony.session.timed_line import TimedLine
from telephony.session.turn_taking import (
    ANSWER_SECONDS,
    DONE_KEY,
    HELP_KEY,
    REPEAT_KEY,
    STRAY_SECONDS,
    AnswerEarly,
    Heard,
    TurnTaker,
    outlasts_the_wait,
)

logger = logging.getLogger(__name__)

FAREWELL_SECONDS = 60  # however often the caller asks to hear it again


class Conversation:
    def __init__(self, line: TimedLine, recognisers: Recognisers) -> None:
        self.line, self.recognisers = line, recognisers
        self._turn_taker = TurnTaker(line, recognisers, self._receive)
        self.on_help_key: CallOutcome | None = None
        self.pack: Pack | None = None
        self.voice: CallVoice | None = None
        self._said: tuple[Clip, ...] = ()  # since the last question
        self._just_chosen = ""  # from a menu, until anything more is played
        self._is_thanking = False

    async def _playable(self, clips: tuple[Clip, ...], hold: Hold | None = None) -> tuple[Clip, ...]:
        clips = await self.voice.voiced(clips, hold) if self.voice else clips
        return self.pack.spoken(clips) if self.pack else clips

    async def _hold(self, work: asyncio.Future[Any]) -> None:
        """What the caller says meanwhile is dropped, so it cannot answer a question that is yet to come."""
        await self.line.play(await self._playable((Prompt.ONE_MOMENT,)))
        while self.line.playing or not work.done():
            await self._receive()

    async def _play(self, clips: tuple[Clip, ...], *, wants_keys: bool = False) -> None:
        self._just_chosen = ""
        if self._is_thanking:
            self._is_thanking = False
            await self._turn_taker.wait_for_prompt()
        if playable := await self._playable(clips, self._hold):
            await self.line.play(playable, wants_keys=wants_keys)

    async def answer_early(self, following: Prompting | None) -> None:
        """Begin the next prompt while the turn is still being heard, or else only thank the caller."""
        clips = await self._playable(following.clips) if following else ()
        if clips and outlasts_the_wait(prompts.render(clips)):
            await self.line.play(clips, wants_keys=isinstance(following, AskKeys), ahead=True)
        elif not (self.pack and self.pack.prompts) or Prompt.THANK_YOU in self.pack.prompts:
            self._is_thanking = True
            await self.line.play(await self._playable((Prompt.THANK_YOU,)), ahead=True)

    async def _receive(self, wanted: int = BLOCK_SAMPLES) -> LineEvent:
        event = await self.line.receive(wanted)
        if self.on_help_key and isinstance(event, Key) and event.key == HELP_KEY:
            raise CallOver(self.on_help_key)
        return event

    async def say(self, clips: tuple[Clip, ...]) -> None:
        await self._play(clips)
        while not await self._turn_taker.wait_for_prompt():
            await self._play(clips)
        self._said += clips

    async def say_goodbye(self, farewell: tuple[Clip, ...]) -> None:
        self.on_help_key = None  # the outcome is settled
        self.line.allow(FAREWELL_SECONDS)
        await self.say((*farewell, Prompt.GOODBYE))

    async def _ask(self, question: tuple[Clip, ...], *, wants_keys: bool = False) -> tuple[Clip, ...]:
        """Play a question, and return what the repeat key plays: a notice that led up to it, too."""
        await self._play(question, wants_keys=wants_keys)
        said, self._said = self._said, ()
        return (*said, *question)

    async def ask_keys(self, action: AskKeys) -> str:
        strays, doubled = action.strays, self._just_chosen
        again, keys, since = await self._ask(action.clips, wants_keys=True), "", self.line.now
        while len(keys) < action.count and self.line.waited < ANSWER_SECONDS:
            if self.line.now > since + STRAY_SECONDS or not self.line.playing:
                keys, strays, doubled = "" if strays else keys, 0, ""
            match await self._receive():
                case Key(key) if key.isdecimal() and key != doubled:
                    keys, since = keys + key, self.line.now
                    if len(keys) > strays:
                        strays = 0
                        await self.line.interrupt()
                case Key(key) if key == REPEAT_KEY:
                    keys = ""
                    await self._play(again, wants_keys=True)
                case Key(key) if key == action.other_key and not keys:
                    keys = key
                    break
                case Key(key) if key == DONE_KEY and keys:
                    break
        await self.line.interrupt()
        self._just_chosen = keys if action.count == 1 else ""
        return keys

    async def listen(
        self, clips: tuple[Clip, ...], matcher: Matcher[Any], answer_early: AnswerEarly
    ) -> Heard | str | None:
        """The caller's turn, or the key that they pressed instead. None if the recogniser failed."""
        again = await self._ask(clips)
        try:
            while not (turn := await self._turn_taker.hear(matcher, answer_early)):
                await self._play(again)
            return turn
        except RecogniserError:
            logger.exception("A recogniser failed, so the caller is asked again.")
            return None
