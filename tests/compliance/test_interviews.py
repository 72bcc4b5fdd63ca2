"""Following a script through an interview, with no record."""

import numpy as np
import pytest

import languages
from compliance.interview.findings import SwappedChannelsError
from compliance.interview.following import ONE_CHANNEL, UNHEARD, follow
from compliance.interview.hearing import Recognisers
from partners.documents import drafts, script_checks
from sayso.demo.cast import MISREADING, TENANCY
from speech import audio
from telephony.prompts import Prompt
from tests.interviews import (
    NOTICE,
    QUESTION,
    REQUEST,
    SCRIPT,
    YES,
    agent,
    honest_turns,
    interview,
    shared_case,
    signer,
)


def followed(sound, script=SCRIPT, word_model=None, open_model=None):
    steps, _ = script_checks.read(None, [drafts.read(drafts.StepDraft, **step) for step in script])
    hear = Recognisers(languages.of("en").vocabulary, "Sample Carter", 0.6, word_model, open_model)
    return follow(steps, "en-US", sound[:, 0], sound[:, 1], hear)


def outcomes(findings):
    return [found.outcome for found in findings.steps]


def doubts(findings):
    return " ".join([*(doubt for found in findings.steps for doubt in found.doubts), *findings.doubts])


@pytest.mark.parametrize("echo", [0, 0.2])
def test_each_step_is_found_among_other_talk(echo):
    other_talk = [agent(Prompt.TOO_QUIET), signer(MISREADING.samples())]
    findings = followed(interview(*other_talk, *honest_turns(), echo=echo))

    assert outcomes(findings) == ["done"] * 3
    assert findings.steps[0].span.start == pytest.approx(audio.seconds(interview(*other_talk)), abs=0.3)
    assert doubts(findings) == UNHEARD


def test_the_echo_of_the_agents_yes_is_no_answer():
    turns = honest_turns()
    turns[2] = agent(YES)

    assert outcomes(followed(interview(*turns, echo=0.2))) == ["done", "no_answer", "done"]


def test_a_yes_before_the_question_is_no_answer():
    notice, question, yes, *rest = honest_turns()

    assert outcomes(followed(interview(notice, yes, question, *rest)))[1] == "no_answer"


def test_one_yes_does_not_answer_two_steps_with_the_same_text():
    script = [SCRIPT[1], SCRIPT[0], {"ask": QUESTION.value, "answer": "yes"}]
    once = [agent(QUESTION), signer(YES), agent(NOTICE)]

    assert outcomes(followed(interview(*once), script)) == ["done", "done", "not_read"]
    assert outcomes(followed(interview(*once, *once[:2]), script)) == ["done"] * 3


def test_a_notice_that_is_read_after_the_answers_is_doubted():
    notice, *rest = honest_turns()

    assert "Step 1 was read only after" in doubts(followed(interview(*rest, notice)))


def test_swapped_channels_are_named():
    with pytest.raises(SwappedChannelsError):
        followed(interview(*honest_turns())[:, ::-1])


def test_the_same_sound_on_both_channels_is_one_channel_and_is_doubted():
    mixed = interview(*honest_turns()).sum(axis=1) // 2
    findings = followed(np.column_stack([mixed, mixed // 2]).astype(np.int16))

    assert outcomes(findings) == ["done"] * 3
    assert ONE_CHANNEL in findings.doubts


def test_the_agent_cannot_recite_for_the_signer_even_through_an_echo():
    script = [{"ask": REQUEST.value, "answer": "free"}, {"repeat": TENANCY.text}]
    prompted = [agent(REQUEST), signer(Prompt.TOO_NOISY), agent(TENANCY.samples())]

    assert outcomes(followed(interview(*prompted, echo=0.2), script)) == ["done", "not_read"]
    assert (
        outcomes(followed(interview(*prompted, signer(TENANCY.samples()), echo=0.2), script)) == ["done"] * 2
    )


def test_silence_holds_no_step():
    assert outcomes(followed(np.zeros((80, 2), np.int16))) == ["not_read"] * 3


@pytest.fixture
def hear_case(shared, word_model, open_model):
    """Follows one question through turns that are cut from the shared interviews, or that are given."""
    details, honest = shared_case(shared, "honest")

    def cut(sound, channel, start, end):
        return sound[round(start * audio.RATE) : round(end * audio.RATE), channel]

    named = {
        "question": agent(cut(honest, 0, 17.3, 20.7)),
        "other question": agent(cut(honest, 0, 0, 2.7)),
        "other amount": agent(cut(shared_case(shared, "other-amount")[1], 0, 17.3, 20.8)),
        "yes": signer(cut(honest, 1, 21.3, 22.3)),
        "no": signer(cut(honest, 1, 3.2, 4.2)),
        "disagreement": signer(Prompt.ASK_VOICE_CONSENT),
    }

    def hear(*turns):
        sound = interview(*(named[name] for name in turns))
        return followed(sound, details["script"][2:3], word_model, open_model)

    return hear


@pytest.mark.parametrize(
    ("turns", "doubt"),
    [
        (("question", "no", "question", "yes"), "the answer then was no"),
        (("question", "other question", "yes"), "added"),
        (("question", "yes", "other amount", "yes"), "may have read step 1 again"),
        (("question", "yes", "other question", "disagreement"), "taken an answer back"),
    ],
)
def test_a_yes_is_doubted_when_the_rest_of_the_interview_undermines_it(hear_case, turns, doubt):
    findings = hear_case(*turns)

    assert outcomes(findings) == ["done"]
    assert doubt in doubts(findings)


def test_a_corrected_amount_and_a_no_to_a_later_question_raise_no_doubt(hear_case):
    findings = hear_case("other amount", "question", "yes", "other question", "no")

    assert outcomes(findings) == ["done"]
    assert doubts(findings) == ""


def test_the_last_answer_to_a_question_stands(hear_case):
    assert outcomes(hear_case("question", "yes", "question", "no")) == ["refused"]
