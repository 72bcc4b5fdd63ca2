"""Yes and no, by real speakers where the corpus is at hand."""

import numpy as np
import pytest

from compliance.engine.answers import AnswerListener
from compliance.engine.listening import judge
from compliance.engine.verdict import Reason
from languages.answers import Answer
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo import cast
from speech.audio import RATE, silence
from speech.corpus import Corpus


def hear(*sounds, accepts_no=False, word_model=None):
    return judge(
        AnswerListener(ENGLISH, accepts_no=accepts_no, word_model=word_model), np.concatenate(sounds)
    )


@pytest.fixture
def said(shared):
    corpus = Corpus(shared / "corpus" / "answers")
    return lambda text: [
        corpus.samples(name) for name, row in corpus.recordings.items() if row["text"] == text
    ]


def test_silence_is_no_answer():
    assert hear(silence(3)).reason is Reason.NO_SPEECH


def test_a_sentence_with_i_agree_in_it_is_no_yes():
    verdict = hear(cast.TENANCY.samples())
    assert not verdict.accepted
    assert verdict.answer is None


def test_a_yes_is_accepted(said):
    verdict = hear(said("yes")[0])
    assert verdict.accepted
    assert verdict.answer is Answer.YES


def test_a_no_refuses_unless_it_is_an_answer_too(said):
    no = said("no")[0]
    assert hear(no).reason is Reason.REFUSAL
    assert hear(no, accepts_no=True).accepted
    assert hear(no, accepts_no=True).answer is Answer.NO


@pytest.mark.parametrize("word", ["no", "stop", "left"])
def test_a_yes_with_more_after_it_is_no_yes(said, word):
    yes = said("yes")[0]
    end = round(hear(yes).transcript.words[-1].end * RATE)
    assert not hear(yes[:end], said(word)[0]).accepted


def test_a_yes_that_was_under_way_as_the_turn_began_is_asked_for_again(said):
    yes = said("yes")[0]
    assert not hear(yes[round(hear(yes).transcript.words[0].start * RATE) :]).accepted


def test_real_speakers_answers(said, word_model):
    def share(*texts):
        return np.mean(
            [hear(sound, word_model=word_model).accepted for text in texts for sound in said(text)]
        )

    assert share("yes") >= 0.97
    assert share("no") == 0
    assert share("stop", "left") <= 0.02
