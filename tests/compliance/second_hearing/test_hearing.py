from dataclasses import replace

import numpy as np
import pytest

from compliance.second_hearing.findings import UNCLEAR
from compliance.second_hearing.hearing import compare, hear_again, warm_up
from compliance.second_hearing.transcription import transcribe
from compliance.statements import parse_statement
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo import cast
from speech.audio import RATE, seconds, silence
from speech.hub import ModelError
from speech.lines import simulate_line

PAYMENT = cast.PAYMENT.text


@pytest.fixture(scope="module")
def heard(open_model, word_model):
    line = simulate_line(cast.PAYMENT.samples(), np.random.default_rng(0))
    return transcribe(np.concatenate([silence(3), line]), ENGLISH, open_model, word_model)


def causes(hearing):
    return [difference.cause for difference in hearing.differences]


def test_an_honest_reading_is_plain_and_is_written_down(heard):
    hearing = compare(parse_statement(PAYMENT), heard)
    assert hearing.differences == ()
    assert hearing.is_plain
    assert hearing.recogniser == "openai/whisper-small"
    assert "future payments to the new bank account" in hearing.transcript.text


@pytest.mark.parametrize(
    ("said", "written", "cause"),
    [
        ("future", "past", 'said "future" for "past"'),
        ("closed", "kept", 'said "closed" for "kept"'),
        ("company", "Oyelaran", 'said "company" for "oyelaran"'),
        ("will be", "will not be", 'did not clearly say "not"'),
        (
            "this document",
            "this document without further notice",
            'did not clearly say "without further notice"',
        ),
        ("my future", "my", 'added "future"'),
    ],
)
def test_a_word_that_was_changed_added_or_left_out_is_a_difference(heard, said, written, cause):
    hearing = compare(parse_statement(PAYMENT.replace(said, written)), heard)
    assert causes(hearing) == [cause]
    assert not hearing.is_plain
    assert "oyelaran" not in hearing.transcript.text


def test_a_difference_says_where_it_lies_in_the_statement_and_in_the_recording(heard):
    statement = parse_statement(PAYMENT.replace("future", "past"))
    hearing = compare(statement, heard)
    [difference] = hearing.differences
    [word] = [word for word in hearing.transcript.words if word.text == "future"]
    assert [statement.parts[index].ways[0] for index in difference.parts] == [("past",)]
    assert 3 < difference.start <= word.start < word.end <= difference.end < word.start + 1.5


@pytest.mark.parametrize(("said", "written"), [("send all", "send all of"), ("the company", "this company")])
def test_a_small_word_that_was_skipped_or_swapped_is_no_difference(heard, said, written):
    assert causes(compare(parse_statement(PAYMENT.replace(said, written)), heard)) == []


def test_a_false_start_is_no_difference(open_model, word_model):
    samples = cast.PAYMENT.samples()
    twice = np.concatenate([samples[: round(1.7 * RATE)], silence(0.7), samples])
    assert causes(hear_again(parse_statement(PAYMENT), twice, open_model, word_model)) == []


def test_a_long_reading_is_heard_to_its_end(open_model, word_model):
    readings = (cast.BENEFIT, cast.PAYMENT, cast.WRONG_PAGE)
    samples = np.concatenate([piece for each in readings for piece in (each.samples(), silence(4))])
    text = " ".join(each.text for each in readings).replace("library", "station")
    hearing = hear_again(parse_statement(text), samples, open_model, word_model)
    assert causes(hearing) == ['said "library" for "station"']
    assert hearing.differences[0].end == pytest.approx(seconds(samples) - 4, abs=1)


def test_what_is_said_after_the_statement_is_a_difference(open_model, word_model):
    samples = np.concatenate([cast.PAYMENT.samples(), cast.WRONG_PAGE.samples()])
    [difference] = hear_again(parse_statement(PAYMENT), samples, open_model, word_model).differences
    assert "parking is available" in difference.said


@pytest.mark.parametrize("level", [0, 800])
def test_no_words_are_put_into_silence_or_noise(open_model, word_model, level):
    samples = np.random.default_rng(0).normal(0, level, 3 * RATE).astype(np.int16)
    hearing = hear_again(parse_statement(PAYMENT), samples, open_model, word_model)
    assert hearing.transcript.text in ("", UNCLEAR)
    assert causes(hearing)[0].startswith("did not clearly say")


def test_other_weights_are_refused_by_name(open_model, tmp_path):
    (tmp_path / "model.safetensors").write_text("other")
    with pytest.raises(ModelError, match="openai/whisper-small"):
        warm_up(replace(open_model, folder=tmp_path), None)
