"""A caller who follows the prompts. It knows nothing but what it is played, as a person would."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import languages
from speech import audio
from speech.codecs import mulaw
from telephony import prompts
from telephony.carriers.twilio.softphone.phone import Exchange, Phone, dial
from telephony.packs import shipped
from telephony.prompts import Clip, Prompt, Recorded

VOICES_FOLDER = Path(__file__).parent / "voices"
USUAL_KEYS = {
    Prompt.ASK_CONSENT: "1",
    Prompt.ASK_RECORDING_CONSENT: "1",
    Prompt.ASK_VOICE_CONSENT: "1",
    Prompt.CONFIRM_PHRASES: "5",
    Prompt.OFFER_DECLINE: "1",
    Prompt.OFFER_AGAIN: "1",
    Prompt.OFFER_AUDITOR: "3",
}
REACTION_SECONDS = 0.3  # an answer that comes at once may have begun under the question, and does not count
CONSENTS = {Prompt.ASK_CONSENT, Prompt.ASK_RECORDING_CONSENT}
REQUESTS_TO_SPEAK = (
    Prompt.ASK_STATEMENT,
    Prompt.ASK_STATEMENT_AGAIN,
    Prompt.ASK_TERM,
    Prompt.ASK_DIGITS,
    Prompt.CHOOSE_PASSPHRASE,
    Prompt.ASK_PASSPHRASE,
    Prompt.ASK_PASSPHRASE_AGAIN,
)


def digits_from(folder: Path) -> Callable[[Sequence[str]], audio.Samples]:
    """Says digits by joining the folder's clips, such as zero.wav."""
    clips = {path.stem: audio.load(path) for path in folder.glob("*.wav")}
    return lambda words: np.concatenate([clips[word] for word in words])


def print_dialogue(who: str, what: str) -> None:
    print(textwrap.fill(what, 100, initial_indent=f"  {who:<8}", subsequent_indent=" " * 10), flush=True)


class _Known(NamedTuple):
    clip: Clip  # whatever its language
    caption: str
    sound: bytes


def _known(clip: Clip, played: Clip) -> _Known:
    return _Known(clip, prompts.text_of([played]), mulaw.encode(prompts.render([played])))


@cache
def _known_sounds() -> list[_Known]:
    known: list[_Known] = []
    for pack in map(shipped.pack_of, languages.spoken()):
        clips: list[Clip] = [*Prompt, *sorted(pack.sayable)]
        known += map(_known, clips, pack.spoken(clips))
    return known


def _found(sound: bytes, also: Sequence[Recorded]) -> list[_Known]:
    found, position = [], 0
    known = [*_known_sounds(), *map(_known, also, also)]
    while match := next((each for each in known if sound.startswith(each.sound, position)), None):
        found.append(match)
        position += len(match.sound)
    return found


def recognise(sound: bytes, also: Sequence[Recorded] = ()) -> list[Clip]:
    """The prompts and words that make up what was played, as far as they are known."""
    return [each.clip for each in _found(sound, also)]


@dataclass(frozen=True)
class Speech:
    caption: str
    samples: audio.Samples


@dataclass(frozen=True)
class Cue:
    """One text of a script as it is played, and what the caller then says or keys, if anything."""

    caption: str
    reply: Speech | str = ""


@dataclass
class ScriptedCaller:
    code: str
    readings: list[Speech]  # one for each time that the caller is asked to read
    say_digits: Callable[[Sequence[str]], audio.Samples]
    keys: dict[Prompt, str] = field(default_factory=dict)  # answers to menus, where not the usual ones
    show: Callable[[str, str], None] = lambda who, what: None
    knows: Sequence[Recorded] = ()  # a pack's words, or a partner's phrases
    repeat: Callable[[list[str]], audio.Samples] | None = None  # says those, given their captions
    cues: list[Cue] = field(default_factory=list)  # in order, since no sound of a script is known beforehand
    language: str = ""  # is chosen when it is offered
    heard: list[Clip] = field(default_factory=list)

    async def call(self, exchange: Exchange, *, number: str = "anonymous", speed: float = 1.0) -> list[Clip]:
        _known_sounds()  # loaded now, or the first question would wait for them and go unanswered
        async with dial(exchange, caller=number, speed=speed) as phone:
            return await self.follow(phone)

    async def follow(self, phone: Phone, *, until: Prompt | None = None) -> list[Clip]:
        """Answer each prompt until the call ends, `until` is played, or there is nothing left to say."""
        while (sound := await phone.hear()) is not None:
            found = _found(sound, self.knows)
            clips, text = [each.clip for each in found], " ".join(each.caption for each in found)
            self.heard += clips
            if self._is_cue(sound, found):
                await self._take_cue(phone, text)
                continue
            self.show("Sayso", text or "(names the sender and the document)")
            if self.language and text.endswith(shipped.pack_of(self.language).offer.caption):
                self.show("Caller", "(keys #)")
                await phone.press("#")
            elif until in clips or not await self.answer(phone, clips):
                break
        return self.heard

    def _is_cue(self, sound: bytes, found: Sequence[_Known]) -> bool:
        """Before the consent, the only unknown sound names the document."""
        known = sum(len(each.sound) for each in found)
        return bool(self.cues) and len(sound) > known + audio.CHUNK and not CONSENTS.isdisjoint(self.heard)

    async def _take_cue(self, phone: Phone, lead_in: str) -> None:
        cue = self.cues.pop(0)
        self.show("Sayso", f"{lead_in} {cue.caption}".strip())
        if isinstance(cue.reply, Speech):
            after_a_breath = np.concatenate([audio.silence(REACTION_SECONDS), cue.reply.samples])
            self._speak(phone, Speech(cue.reply.caption, after_a_breath))
        elif cue.reply:
            self.show("Caller", f"(keys {cue.reply})")
            await phone.press(cue.reply)

    async def answer(self, phone: Phone, clips: Sequence[Clip]) -> bool:
        keys = {Prompt.ASK_CODE: self.code, **USUAL_KEYS, **self.keys}
        request = next((clip for clip in clips if clip in keys or clip in REQUESTS_TO_SPEAK), None)
        if isinstance(request, Prompt) and request in keys:
            self.show("Caller", f"(keys {keys[request]})")
            await phone.press("".join(filter(str.isdecimal, keys[request])))
        elif self.repeat and (asked := [clip.caption for clip in clips if isinstance(clip, Recorded)]):
            self._speak(phone, Speech(" ".join(asked), self.repeat(asked)))
        elif request is Prompt.ASK_DIGITS:
            words = [clip for clip in clips if isinstance(clip, str)]
            self._speak(phone, Speech(" ".join(words), self.say_digits(words)))
        elif request:
            if not self.readings:
                self.show("Caller", "(has nothing more to say, and hangs up)")
                return False
            self._speak(phone, self.readings.pop(0))
        return True

    def _speak(self, phone: Phone, speech: Speech) -> None:
        self.show("Caller", speech.caption)
        phone.say(speech.samples)
