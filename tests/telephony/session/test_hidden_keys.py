"""A secret that is keyed outside its step, on a line that leaves its tones in the audio."""

import itertools

import numpy as np
import pytest

from sayso.demo.cast import NAME, TENANCY
from speech import audio
from speech.codecs import mulaw
from speech.key_tones import without_key_tones
from telephony.dialogue.actions import Listen, StartRecording
from telephony.prompts import Prompt
from telephony.recognition.matchers import OpenAnswerMatcher
from telephony.session.call_recorder import CallRecorder
from tests.telephony.recorded_line import RecordedLine, converse, events_of

KEYS = list(itertools.product((697, 770, 852, 941), (1209, 1336, 1477)))


def tone(low=770, high=1336, seconds=0.2):
    turns = 2 * np.pi * np.arange(round(seconds * audio.RATE)) / audio.RATE
    return mulaw.decode(mulaw.encode((5000 * np.sin(low * turns) + 7000 * np.sin(high * turns)).astype("i2")))


@pytest.mark.parametrize("tuning", [0.985, 1, 1.015])
def test_the_briefest_tone_of_every_key_is_silenced(tuning):
    sounds = [(audio.silence(0.113), tone(low * tuning, high * tuning, 0.045)) for low, high in KEYS]

    assert not without_key_tones(np.concatenate([*itertools.chain(*sounds), audio.silence(0.1)])).any()


def test_speech_is_left_as_it_is():
    assert np.array_equal(without_key_tones(TENANCY.samples()), TENANCY.samples())


@pytest.mark.parametrize(("hides_keys", "noted"), [(True, "x"), (False, "5")])
def test_the_whole_call_holds_neither_a_hidden_key_nor_its_tone(hides_keys, noted):
    recorder = CallRecorder(hides_keys=hides_keys)
    for sound in (audio.silence(3), tone(), "5", audio.silence(1)):
        for event in events_of(sound):
            recorder.take(event)

    assert [each["key"] for each in recorder.timeline] == [noted]
    assert recorder.sound().any() != hides_keys


def test_an_answer_holds_no_tone_of_a_hidden_key():
    def dialogue():
        yield from StartRecording(hides_keys=True)
        return (yield from Listen((Prompt.THANK_YOU,), OpenAnswerMatcher("Your name?", 1.0)))

    line = RecordedLine(audio.silence(2), tone(), "5", audio.silence(0.5), NAME.samples())
    kept = converse(line, dialogue).samples

    assert tone().tobytes()[400:800] not in kept.tobytes()
    assert NAME.samples().tobytes()[4000:8000] in kept.tobytes()
