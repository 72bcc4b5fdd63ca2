"""Sayso's own voice in one call: a `Spoken` text becomes audio just before it is played."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID
from weakref import WeakKeyDictionary

from compliance.statements.brackets import without_brackets
from signatures.models import Signature
from signatures.own_voice import can_speak
from speech.audio import Samples
from speech.hub import ModelError
from speech.synthesis import sentences
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Clip, Recorded, Spoken
from telephony.session.threads import in_thread
from telephony.voice import renderings, speaking

logger = logging.getLogger(__name__)

PATIENCE = 5  # seconds for which a text that the call can do without waits behind other calls' texts
Hold = Callable[[asyncio.Future[Recorded | None]], Awaitable[None]]

_one_at_a_time = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()


@dataclass
class CallVoice:
    call_id: UUID
    _clips: dict[Spoken, Recorded | None] = field(default_factory=dict)

    async def voiced(self, clips: tuple[Clip, ...], hold: Hold | None) -> tuple[Clip, ...]:
        """`hold` keeps a caller company who has come before the worker. Without it, they get no clips."""
        played: list[Clip] = []
        for clip in clips:
            if not isinstance(clip, Spoken):
                played.append(clip)
            elif recorded := await self._recorded(clip, hold):
                played.append(recorded)
            elif hold is None:
                return ()
            elif clip.otherwise is None:
                raise CallOver(CallOutcome.FAULT)
            else:
                played += clip.otherwise
        return tuple(played)

    async def _recorded(self, clip: Spoken, hold: Hold | None) -> Recorded | None:
        if clip not in self._clips:
            if stored := await in_thread(self._load, clip):
                self._clips[clip] = stored
            elif hold and can_speak(self._signature.locale):
                await hold(rendering := asyncio.ensure_future(self._render(clip)))
                self._clips[clip] = rendering.result()
        return self._clips.get(clip)

    async def _render(self, clip: Spoken) -> Recorded | None:
        lock = _one_at_a_time.setdefault(asyncio.get_running_loop(), asyncio.Lock())
        try:
            await asyncio.wait_for(
                lock.acquire(), speaking.LONGEST_WAIT if clip.otherwise is None else PATIENCE
            )
        except TimeoutError:
            return await in_thread(self._load, clip)
        try:
            return await in_thread(self._load_or_render, clip)
        except ModelError:
            logger.exception("A text cannot be spoken.")
            return None
        finally:
            lock.release()

    @cached_property
    def _signature(self) -> Signature:
        return Signature.objects.get(calls=self.call_id)

    def _load(self, clip: Spoken) -> Recorded | None:
        sounds = []
        for sentence in renderings.sentences_of(clip, self._signature.locale):
            if (sound := renderings.find(self._signature, sentence)) is None:
                return None
            sounds.append(sound)
        return _as_recorded(clip, sounds)

    def _load_or_render(self, clip: Spoken) -> Recorded:
        signature = self._signature
        wanted = renderings.sentences_of(clip, signature.locale)
        sounds = {each: sound for each in wanted if (sound := renderings.find(signature, each)) is not None}
        if missing := [sentence for sentence in wanted if sentence not in sounds]:
            for sentence, sound in zip(missing, speaking.render_now(missing, signature.locale), strict=True):
                renderings.keep(signature, sentence, sound)
                sounds[sentence] = sound
        return _as_recorded(clip, [sounds[sentence] for sentence in wanted])


def _as_recorded(clip: Spoken, sounds: list[Samples]) -> Recorded:
    return Recorded(without_brackets(clip.text)[0], sentences.joined(sounds))
