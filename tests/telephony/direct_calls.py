"""Calls with the real dialogue, executor, record and checks, and no line or server before the caller."""

from dataclasses import dataclass, field
from unittest.mock import patch

from compliance.engine.listening import judge
from signatures.services import calls
from speech import audio
from telephony.carriers.twilio.softphone.scripted import USUAL_KEYS, VOICES_FOLDER, digits_from
from telephony.dialogue.call import whole_call
from telephony.prompts import Prompt, Recorded, digit_words
from telephony.recognition.acoustic_matchers import AcousticMatcher
from telephony.recognition.matchers import DigitsMatcher
from telephony.session import executor
from telephony.session.admission import Admission
from telephony.session.timed_line import TimedLine
from telephony.session.turn_taking import Heard
from tests.arabic import padded
from tests.records import ring

VOICES = {"en": "john", "es": "em_alex"}


async def in_this_thread(function, *arguments):
    """Only this thread's connection sees the test's transaction."""
    return function(*arguments)


@dataclass
class DirectCall:
    """It stands in for the executor's `Conversation`."""

    code: str
    says: list = field(default_factory=list)  # for each request to speak that is not for words or digits
    words: object = None  # says the words that it is given
    keys: dict = field(default_factory=dict)
    meanwhile: object = None  # is called with each action before it is carried out
    played: list = field(default_factory=list)
    embedded: int = 0  # turns given to the speaker model
    word_model: object = None
    recognisers = None  # with no line, nothing is said outside a turn

    def __post_init__(self):
        self.id, self.line = ring().pk, TimedLine(None)
        running = executor.Executor(
            lambda: self.watched(whole_call()), self.id, self, Admission(60), lambda: "4721"
        ).run()
        try:
            with patch.object(executor, "in_thread", in_this_thread):
                running.send(None)  # nothing waits, so it runs to its end with no event loop
        except StopIteration as finished:
            self.outcome = finished.value
        calls.end(self.id, self.outcome)

    def watched(self, dialogue):
        answer = None
        while True:
            try:
                action = dialogue.send(answer)
            except StopIteration as finished:
                return finished.value
            if self.meanwhile:
                self.meanwhile(action)
            answer = yield action

    async def say(self, clips):
        self.played += clips

    async def ask_keys(self, action):
        self.played += action.clips
        keys = {Prompt.ASK_CODE: self.code.replace(" ", ""), **USUAL_KEYS, **self.keys}
        return next((keys[clip] for clip in action.clips if clip in keys), "")

    async def listen(self, clips, matcher, answer_early):
        self.played += clips
        listener = matcher.listener(self.word_model)()
        if isinstance(matcher, DigitsMatcher):
            language = matcher.vocabulary.code
            samples = padded(
                digits_from(VOICES_FOLDER / VOICES[language])(digit_words(matcher.digits, language))
            )
        else:
            samples = self.speech(clips)
        if not isinstance(matcher, AcousticMatcher):
            return Heard(judge(listener, samples), samples)
        self.embedded += matcher.measures_voice
        listener.feed(samples)
        return Heard(listener.finish(), samples)

    def speech(self, clips):
        if Prompt.ASK_WORDS in clips and self.words:
            return padded(self.words([clip.caption for clip in clips if isinstance(clip, Recorded)]))
        return padded(self.says.pop(0)) if self.says else audio.silence(1)
