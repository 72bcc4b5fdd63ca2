"""What a caller says between their turns, from the line to the second hearing. Time is only audio."""

import asyncio

import numpy as np
import pytest
from django.db import connections
from django.utils import timezone

from compliance import objections
from sayso.demo import cast
from signatures.models import Job, Signature
from signatures.services import calls
from signatures.services.sealing import RECORDING_WAIT
from speech import audio
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER, digits_from
from telephony.dialogue.call import whole_call
from telephony.prompts import Prompt, digit_words
from telephony.recognition import recognisers
from telephony.session import asides, call_voice, executor
from telephony.session.admission import Admission
from telephony.session.conversation import Conversation
from telephony.session.timed_line import TimedLine
from telephony.voice.speaking import preview
from tests.records import SCRIPT, code_of, make_signature, reloaded, ring, run_jobs
from tests.telephony.direct_calls import in_this_thread
from tests.telephony.recorded_line import ThisProcess, events_of, real_word
from tests.telephony.session.test_early_answer import WatchedLine, coded_echo, plain_echo, without_silence

DUTIES, EMAIL, ASK_SECRET = SCRIPT[1]["ask"], SCRIPT[2]["ask"], SCRIPT[4]["key"]
NOTICE = "If you do not agree, say no. You can cancel at any time."  # its echo is full of refusals
STEPS = [SCRIPT[1], {"say": NOTICE}, SCRIPT[2], SCRIPT[4]]
SECRET, DIGITS = SCRIPT[4]["equals"], "2475"

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("own_voice")]


def spoken(digits):
    return digits_from(VOICES_FOLDER / "john")(digit_words(digits))


class Caller(WatchedLine):
    """Answers each prompt after its end. `over` has what is said so many seconds into one.

    `first` has what is said the first time, in place of the answer.
    """

    def __init__(self, code, over, first, echo):
        super().__init__(echo=echo)
        self.coming = np.zeros(200 * audio.RATE, np.int16)
        self.over, self.first = over, first
        self.answers = {
            Prompt.ASK_CODE.value: code,
            Prompt.ASK_CONSENT.value: "1",
            DUTIES: cast.YES.samples(),
            EMAIL: cast.NO.samples(),
            ASK_SECRET: SECRET,
            Prompt.ASK_DIGITS.value: spoken(DIGITS),
        }

    async def play(self, samples, caption, wants_keys):
        await super().play(samples, caption, wants_keys)
        sound, text = audio.silence(audio.seconds(samples) + 0.8), str(caption)
        for at, said in (self.over[prompt] for prompt in self.over if prompt in text):
            sound[round(at * audio.RATE) :][: len(said)] = said
        answers = [
            self.first.pop(prompt, answer) for prompt, answer in self.answers.items() if prompt in text
        ]
        self.events = (event for each in (sound, *answers) for event in events_of(each))


async def on_connection(connection, coroutine):
    """An event loop would get one of its own, outside the test's transaction."""
    connections["default"] = connection
    return await coroutine


@pytest.fixture
def call(organisation, settings, open_model, word_model, monkeypatch):
    settings.SAYSO_OPEN_MODEL, settings.SAYSO_WORD_MODEL = open_model, word_model
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    monkeypatch.setattr(recognisers, "_Process", ThisProcess)
    for module in (asides, call_voice, executor):
        monkeypatch.setattr(module, "in_thread", in_this_thread)

    def sign(over=(), echo=None, recorded=True, first=()):
        signature, call_id = make_signature(organisation, script=STEPS), ring().pk
        run_jobs()
        line = TimedLine(Caller(code_of(signature), dict(over), dict(first), echo))
        conversation = Conversation(line, recognisers.Recognisers(1, word_model))
        running = executor.Executor(whole_call, call_id, conversation, Admission(60), lambda: DIGITS)
        assert asyncio.run(on_connection(connections["default"], running.run())).startswith("signed")
        run_jobs("hear_again")  # as a worker does, before the caller has hung up
        if recorded:
            calls.keep_recording(call_id, line.recorder.sound(), line.recorder.timeline)
            run_jobs("hear_again")
        return reloaded(signature)

    return sign


@pytest.fixture
def no(statement_corpus):
    return without_silence(real_word(statement_corpus, "no"))


def test_a_silent_line_is_heard_again_without_waiting_for_the_recording(call):
    signature = call(recorded=False)

    assert signature.second_hearing == "agrees"
    assert signature.flag_reasons == []


@pytest.mark.parametrize("echo", [plain_echo, coded_echo])
def test_an_echo_flags_nothing(call, echo):
    signature = call(echo=echo)

    assert signature.second_hearing == "agrees"
    assert signature.flag_reasons == []


@pytest.mark.parametrize("echo", [None, coded_echo])
def test_a_no_over_a_notice_is_flagged_with_its_time(call, no, echo):
    signature = call({NOTICE: (2, no)}, echo)
    second = int(signature.completed_steps.get(number=2).start + 2)

    assert signature.flag_reasons in (
        [f'At 0:{at}, outside their turn, the caller may have objected: "no".'] for at in (second, second + 1)
    )


def test_an_objection_over_a_question_is_flagged_with_its_words(call):
    [reason] = call({EMAIL: (1.1, without_silence(preview("Wait, I don't agree.", "en-US")))}).flag_reasons

    assert "don't agree" in reason


@pytest.mark.parametrize(
    ("prompt", "asked"), [(EMAIL, "step 3"), (Prompt.ASK_DIGITS.value, "the fresh digits")]
)
def test_an_objection_in_place_of_an_answer_is_flagged_although_the_next_try_passes(call, prompt, asked):
    signature = call(first={prompt: preview("Hold on, I made a mistake earlier.", "en-US")})

    assert signature.flag_reasons == [
        f'In a failed try at {asked}, the caller may have objected: "made a mistake".'
    ]


def test_a_failed_try_that_takes_nothing_back_needs_no_auditor(call):
    first = {EMAIL: preview("Could you say that again?", "en-US"), Prompt.ASK_DIGITS.value: spoken("2476")}
    signature = call(first=first)

    assert signature.attempts.filter(accepted=False).count() == 2
    assert signature.flag_reasons == []


def test_assent_over_a_notice_an_early_answer_and_a_muttered_secret_need_no_auditor(call, no):
    uh_huh = without_silence(preview("Uh-huh, okay.", "en-US"))
    signature = call({NOTICE: (2, uh_huh), EMAIL: (1.3, no), ASK_SECRET: (1, spoken(SECRET[:3]))})

    assert signature.second_hearing == "agrees"
    assert signature.flag_reasons == []


def test_a_no_over_the_request_for_a_secret_is_flagged_and_not_recorded(call, no):
    signature = call({ASK_SECRET: (1, no)})
    [reason] = signature.flag_reasons

    assert "while a secret was asked for" in reason
    assert not signature.signed_in.between_turns


def test_a_sound_between_turns_waits_for_the_recording_and_is_flagged_if_that_is_lost(call, no):
    signature = call({NOTICE: (2, no)}, recorded=False)
    assert signature.second_hearing == "queued"

    Signature.objects.update(signed_at=timezone.now() - RECORDING_WAIT)
    Job.objects.update(due_at=timezone.now())
    run_jobs("hear_again")

    assert reloaded(signature).flag_reasons == [objections.NOT_RECORDED]
