"""Running the dialogue on each line that a transport hands over."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from signatures import log_context
from signatures.services import calls
from telephony import actions, voice_actions
from telephony.briefs import first_pack
from telephony.clerk import Clerk, in_thread, random_digits
from telephony.conversation import Conversation
from telephony.dialogue.call import whole_call
from telephony.line import HungUpError, Line
from telephony.metrics import CALLS_UNDER_WAY
from telephony.outcomes import FAREWELLS, CallOver, Outcome
from telephony.recognisers import Recognisers
from telephony.tape import Tape
from telephony.timed_line import TimedLine

logger = logging.getLogger(__name__)


@dataclass
class Switchboard:
    recognisers: Recognisers
    capacity: int
    draw_digits: Callable[[], str] = random_digits
    under_way: set[UUID] = field(default_factory=set)
    connected: set[UUID] = field(default_factory=set)  # those under way, and those hearing a farewell

    async def take(self, call_id: UUID, line: Line) -> Outcome:
        """Hold the call to its end. Whatever goes wrong in it touches no other call."""
        conversation = Conversation(TimedLine(line), self.recognisers)
        log_context.call_id.set(str(call_id))
        self.connected.add(call_id)
        CALLS_UNDER_WAY.inc()
        try:
            outcome = await self._converse(call_id, conversation)
            logger.info("Call %s ended: %s.", call_id, outcome)
            await _put_on_record(calls.end, call_id, outcome)
            if outcome is not Outcome.HUNG_UP:
                with suppress(HungUpError, CallOver):
                    await conversation.say_goodbye(FAREWELLS[outcome])
            if tape := conversation.line.tape:
                await _put_on_record(_keep_tape, call_id, tape)
            return outcome
        finally:
            self.connected.discard(call_id)
            CALLS_UNDER_WAY.dec()

    async def _converse(self, call_id: UUID, conversation: Conversation) -> Outcome:
        script, clerk, answer = whole_call(), Clerk(call_id, self.draw_digits), None
        try:
            conversation.use_pack(actions.UsePack(await in_thread(first_pack, call_id)))
            if len(self.under_way) >= self.capacity:
                return Outcome.BUSY
            self.under_way.add(call_id)
            while True:
                answer = await _perform(script.send(answer), conversation, clerk)
        except StopIteration as finished:
            return finished.value
        except CallOver as over:
            return over.outcome
        except HungUpError:
            return Outcome.HUNG_UP
        except Exception:
            logger.exception("Call %s failed.", call_id)
            return Outcome.FAULT
        finally:
            self.under_way.discard(call_id)


async def _put_on_record(write: Callable[..., None], call_id: UUID, *details: Any) -> None:
    """The outcome is already settled, so the caller should hear it even if this fails."""
    try:
        await in_thread(write, call_id, *details)
    except Exception:
        logger.exception("The end of call %s was not stored in full. The record will show that.", call_id)


def _keep_tape(call_id: UUID, tape: Tape) -> None:
    calls.keep_recording(call_id, tape.sound(), tape.timeline)


async def _perform(action: actions.Action[Any], conversation: Conversation, clerk: Clerk) -> Any:
    match action:
        case actions.Say():
            return await conversation.say(action)
        case actions.StartRecording():
            return conversation.start_recording()
        case actions.AllowHelp():
            return conversation.allow_help(action)
        case actions.AskKeys():
            return await conversation.ask_keys(action)
        case actions.UsePack():
            return conversation.use_pack(action)
        case voice_actions.Mask():
            return conversation.mask(action)
        case actions.Listen() | voice_actions.Capture():
            return await conversation.listen(action)
    return await in_thread(clerk.perform, action)
