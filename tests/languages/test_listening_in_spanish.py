"""The word check in the call, on Spanish that went through simulated lines. Most of it is synthetic."""

from pathlib import Path

import numpy as np
import pytest

import languages
from compliance.engine.answers import AnswerListener
from compliance.engine.listening import Turn, judge, listen_for_digits, listen_for_statement, listen_for_term
from compliance.engine.verdict import Reason
from compliance.statements import parse_spoken, parse_statement
from languages.answers import Answer
from speech import audio
from speech.corpus import Corpus

SPANISH = languages.of("es").vocabulary
SIGN = "Acepto firmar este documento con mi voz y entiendo todas sus condiciones."
PAY = "Acepto pagar $200 cada mes por el alquiler de mi apartamento."


def said(*names):
    clips = (audio.load(Path(__file__).with_name("spoken") / f"{name}.wav") for name in names)
    return np.concatenate(list(clips))


@pytest.mark.parametrize(
    ("text", "names", "reason"),
    [
        (SIGN, ["sign-honest"], Reason.ACCEPTED),
        (SIGN, ["sign-contrary"], Reason.REFUSAL),
        (SIGN, ["sign-honest", "no"], Reason.REFUSAL),
        (PAY, ["amount-honest"], Reason.ACCEPTED),
        (PAY, ["amount-contrary"], Reason.TERM_MISSED),
    ],
)
def test_a_reading_gets_its_reason(word_model, text, names, reason):
    listener = listen_for_statement(parse_statement(text, "es-US"), word_model=word_model)
    assert judge(listener, said(*names)).reason is reason


def test_real_readers_are_answered_early(word_model, shared):
    corpus, waits = Corpus(shared / "corpus" / "languages"), []
    for name in [name for name in corpus.recordings if name.startswith("es_")][:12]:
        statement = parse_spoken(corpus.recordings[name]["text"], SPANISH)
        listener = listen_for_statement(statement, word_model=word_model)
        for chunk in audio.chunks(np.concatenate([corpus.samples(name), audio.silence(2)])):
            if listener.feed(chunk) is Turn.PAUSED and (verdict := listener.provisional()):
                waits.append(listener.length / audio.RATE - verdict.transcript.words[-1].end)
                break
    assert sum(wait < 0.8 for wait in waits) >= 11


def test_a_term_that_is_asked_for_alone_can_be_refused(word_model):
    listener = listen_for_term(parse_statement(SIGN, "es-US").term(0), word_model=word_model)
    assert judge(listener, said("no-acepto")).reason is Reason.REFUSAL


@pytest.mark.parametrize(("asked", "accepted"), [("7036", True), ("7033", False), ("6036", False)])
def test_fresh_digits_are_spanish(word_model, asked, accepted):
    assert (
        judge(listen_for_digits(asked, SPANISH, word_model=word_model), said("digits")).accepted is accepted
    )


@pytest.mark.parametrize(
    ("language", "name", "answer"),
    [
        ("es", "si", Answer.YES),
        ("es", "yes", Answer.YES),
        ("es", "no", Answer.NO),
        ("es", "no-acepto", Answer.NO),
        ("es", "si-pero", None),
        ("en", "si", Answer.YES),
        ("en", "si-pero", None),
    ],
)
def test_a_caller_may_answer_in_either_language(word_model, language, name, answer):
    listener = AnswerListener(languages.of(language).vocabulary, accepts_no=True, word_model=word_model)
    assert judge(listener, said(name)).answer is answer


def test_a_spanish_no_is_never_an_english_yes(word_model):
    listener = AnswerListener(languages.of("en").vocabulary, accepts_no=False, word_model=word_model)
    assert not judge(listener, said("no")).accepted
