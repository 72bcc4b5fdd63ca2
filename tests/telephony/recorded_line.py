"""A line with a fixed caller, on which time is only audio."""

import asyncio
from unittest.mock import patch
from uuid import uuid4

from speech import audio
from telephony.recognition import recognisers
from telephony.session import executor
from telephony.session.admission import Admission
from telephony.session.conversation import Conversation
from telephony.session.executor import random_digits
from telephony.session.line import Audio, Key, Played
from telephony.session.timed_line import TimedLine
from training.words.readers import Reader


class RecordedLine:
    """It brings these sounds and keys, whatever is played."""

    skips_silence = False

    def __init__(self, *sounds):
        self.events = (event for sound in sounds for event in events_of(sound))
        self.unplayed, self.cut_short = None, False

    async def receive(self):
        if self.unplayed is not None:
            self.unplayed -= audio.CHUNK
            if self.unplayed < 0:
                self.unplayed = None
                return Played()
        return next(self.events, Audio(audio.silence(0.02)))

    async def play(self, samples, caption, wants_keys):
        self.unplayed = len(samples)

    async def stop_playing(self):
        self.unplayed, self.cut_short = None, True


def events_of(sound):
    return map(Key, sound) if isinstance(sound, str) else map(Audio, audio.chunks(sound))


def real_word(corpus, word):
    rows = corpus.recordings
    name = next(name for name, row in rows.items() if "an4" in name and f" {word} " in row["text"])
    speaker = Reader(corpus.samples(name), rows[name]["text"].split(), "", "")
    return speaker.cut(*[speaker.words.index(word)] * 2)


class ThisProcess:
    """Runs the real listeners, and spares each test the start of a recogniser process."""

    broken, turns = False, 0

    def send(self, function, *arguments):
        return function(*arguments)

    async def ask(self, function, *arguments):
        return function(*arguments)


def converse(line, dialogue):
    """Whatever the dialogue returns. It may ask for nothing from the record."""
    with (
        patch.object(recognisers, "_Process", ThisProcess),
        patch.object(executor, "first_pack", lambda _: None),
    ):
        conversation = Conversation(TimedLine(line), recognisers.Recognisers(1, None))
        return asyncio.run(
            executor.Executor(dialogue, uuid4(), conversation, Admission(1), random_digits).run()
        )


def hear(line, turn):
    return converse(line, lambda: iter(turn))
