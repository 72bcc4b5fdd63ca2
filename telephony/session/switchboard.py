"""Holding each call that a transport hands over, from its first prompt to its stored recording."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from django.db import DatabaseError
from prometheus_client import Gauge

from signatures import log_context
from signatures.services import calls
from telephony.carriers.help_line import transfer_number
from telephony.dialogue.call import whole_call
from telephony.outcomes import FAREWELLS, CallOutcome, CallOver
from telephony.prompts import Prompt
from telephony.recognition.recognisers import Recognisers
from telephony.session.admission import Admission
from telephony.session.call_recorder import CallRecorder
from telephony.session.conversation import Conversation
from telephony.session.executor import Executor, random_digits
from telephony.session.line import HungUpError, Line
from telephony.session.threads import in_thread
from telephony.session.timed_line import TimedLine

logger = logging.getLogger(__name__)

CALLS_UNDER_WAY = Gauge("sayso_calls_under_way", "Calls that this process is holding.")


@dataclass
class Switchboard:
    recognisers: Recognisers
    admission: Admission
    on_no_key: Callable[[UUID], None]  # told of a call that ended without a key, as one to voicemail does
    draw_digits: Callable[[], str] = random_digits
    under_way: dict[UUID, TimedLine] = field(default_factory=dict)
    connected: set[UUID] = field(default_factory=set)  # those under way, and those hearing a farewell
    _heartbeat: asyncio.Task[None] | None = None

    async def take(self, call_id: UUID | None, line: Line) -> CallOutcome:
        """Hold the call to its end. Whatever goes wrong in it touches no other call.

        A call that could not be put on record has no id, and only hears an apology.
        """
        conversation = Conversation(TimedLine(line, self.connected), self.recognisers)
        if call_id is None:
            await _take_leave(CallOutcome.FAULT, line, conversation)
            return CallOutcome.FAULT
        log_context.call_id.set(str(call_id))
        self.connected.add(call_id)
        CALLS_UNDER_WAY.inc()
        if self._heartbeat is None or self._heartbeat.done():
            self._heartbeat = asyncio.create_task(self._keep_calls_alive(), context=Context())
        try:
            outcome = await self._converse(call_id, conversation)
            if outcome is CallOutcome.TRANSFERRED and not line.can_transfer:
                outcome = CallOutcome.REFERRED
            logger.info("Call %s ended: %s.", call_id, outcome)
            await _put_on_record(calls.end, call_id, outcome)
            if outcome in (CallOutcome.NO_CONSENT, CallOutcome.HUNG_UP) and not conversation.line.has_keyed:
                await _put_on_record(self.on_no_key, call_id)
            if outcome is not CallOutcome.HUNG_UP:
                await _take_leave(outcome, line, conversation, await _is_put_through(call_id, line))
            if recorder := conversation.line.recorder:
                await _put_on_record(_keep_recording, call_id, recorder)
            return outcome
        finally:
            self.connected.discard(call_id)
            CALLS_UNDER_WAY.dec()

    async def _converse(self, call_id: UUID, conversation: Conversation) -> CallOutcome:
        try:
            self.under_way[call_id] = conversation.line
            return await Executor(whole_call, call_id, conversation, self.admission, self.draw_digits).run()
        except HungUpError:
            return CallOutcome.HUNG_UP
        except Exception:
            logger.exception("Call %s failed.", call_id)
            return CallOutcome.FAULT
        finally:
            del self.under_way[call_id]
            self.admission.release(call_id)

    async def _keep_calls_alive(self) -> None:
        """If this process dies, the record can tell from the silence that its calls are lost."""
        while self.connected:
            await asyncio.sleep(calls.HEARTBEAT_SECONDS)
            try:
                await in_thread(calls.keep_alive, list(self.under_way))
            except DatabaseError:
                logger.exception("The heartbeat of the calls under way was not stored.")


async def _is_put_through(call_id: UUID, line: Line) -> bool:
    """A caller who goes back to their agent must be told, or they would hang up."""
    with suppress(DatabaseError):
        return line.can_transfer and bool(await in_thread(partial(transfer_number, pk=call_id)))
    return False


async def _take_leave(
    outcome: CallOutcome, line: Line, conversation: Conversation, is_put_through: bool = False
) -> None:
    farewell = FAREWELLS[outcome]
    if is_put_through and Prompt.TRANSFERRING not in farewell:
        farewell = (*farewell, Prompt.TRANSFERRING)
    with suppress(HungUpError, CallOver):
        await line.show_outcome(outcome)
        await conversation.say_goodbye(farewell)


async def _put_on_record(write: Callable[..., None], call_id: UUID, *details: Any) -> None:
    """The outcome is already settled, so the caller should hear it even if this fails."""
    try:
        await in_thread(write, call_id, *details)
    except Exception:
        logger.exception("The end of call %s was not stored in full. The record will show that.", call_id)


def _keep_recording(call_id: UUID, recorder: CallRecorder) -> None:
    calls.keep_recording(call_id, recorder.sound(), recorder.timeline)
