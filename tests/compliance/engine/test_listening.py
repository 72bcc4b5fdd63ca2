"""The whole check on audio: the demo's synthetic voices, and real speakers where the corpus is at hand."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from compliance.engine.decoding.last_words import LastWords
from compliance.engine.listening import (
    Turn,
    judge,
    judge_whole,
    listen_for_digits,
    listen_for_statement,
    listen_for_term,
)
from compliance.engine.verdict import Reason
from compliance.statements import parse_spoken, parse_statement
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo import cast
from speech import audio
from speech.audio import RATE, silence
from speech.word_model import WordModel
from telephony.carriers.twilio import softphone
from training.words.readers import Reader, could_be_term, load_readers

NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENANCY = parse_statement(cast.TENANCY.text, "en-US")


@dataclass(frozen=True)
class Listen:
    """The three kinds of turn, with the word model or without."""

    word_model: WordModel | None

    def statement(self, statement):
        return listen_for_statement(statement, word_model=self.word_model)

    def term(self, term):
        return listen_for_term(term, word_model=self.word_model)

    def digits(self, digits):
        return listen_for_digits(digits, ENGLISH, word_model=self.word_model)

    def verdict(self, text, samples):
        return judge(self.statement(parse_statement(text, "en-US")), samples)


@pytest.fixture(params=["network alone", "word model"])
def listen(request):
    return Listen(request.getfixturevalue("word_model") if request.param == "word model" else None)


@cache
def tenancy():
    samples = cast.TENANCY.samples()
    return Reader(samples, judge(listen_for_statement(TENANCY), samples).transcript.text.split(), "", "")


def digits(text, voice="john"):
    folder = Path(softphone.__file__).parent / "voices" / voice
    clips = [audio.decode((folder / f"{NAMES[int(digit)]}.wav").read_bytes()) for digit in text]
    return np.concatenate([piece for clip in clips for piece in (silence(0.15), clip)])


def cut_from(corpus, word, source):
    name = [n for n, row in corpus.recordings.items() if source in n and word in row["text"].split()][-1]
    donor = Reader(corpus.samples(name), corpus.recordings[name]["text"].split(), "", "")
    return donor.cut(*[donor.words.index(word)] * 2)


def seconds_until_over(listener, samples):
    turns = [listener.feed(chunk) for chunk in audio.chunks(samples)]
    return turns.index(Turn.OVER) * audio.CHUNK / RATE


@pytest.mark.parametrize("reading", cast.READINGS[:4], ids=lambda reading: reading.name)
def test_each_demo_reading_passes_its_own_statement_and_no_other(listen, reading):
    other = cast.PAYMENT if reading is cast.TENANCY else cast.TENANCY
    assert listen.verdict(reading.text, reading.samples()).accepted
    assert not listen.verdict(other.text, reading.samples()).accepted


@pytest.mark.parametrize("amount", ["$915", "$550", "$900", "$50", "$955"])
def test_a_near_miss_of_the_amount_is_a_missed_term(listen, amount):
    verdict = listen.verdict(cast.TENANCY.text.replace("$950", amount), tenancy().samples)
    assert verdict.reason is Reason.TERM_MISSED
    assert [term.heard for term in verdict.terms] == [True, False]


@pytest.mark.parametrize("amount", ["$950.00", "$950.00 (nine hundred fifty dollars)"])
def test_a_last_term_is_heard_though_a_longer_way_of_saying_it_begins_alike(listen, amount):
    text = cast.TENANCY.text.split("$950")[0] + amount
    assert listen.verdict(text, tenancy().cut(0, tenancy().words.index("dollars"))).accepted


def test_a_negation_added_or_dropped_changes_the_verdict(listen):
    assert (
        listen.verdict(cast.BENEFIT.text.replace(" not ", " "), cast.BENEFIT.samples()).reason
        is Reason.NEGATION
    )
    assert (
        listen.verdict(cast.PAYMENT.text.replace("will be", "will not be"), cast.PAYMENT.samples()).reason
        is Reason.NEGATION
    )


def test_a_name_that_sounds_nothing_like_its_guess_costs_nothing(listen):
    assert listen.verdict(cast.TENANCY.text.replace("Station", "Xwqzyplk"), tenancy().samples).accepted


@pytest.mark.parametrize("word", ["Station", "apartment", "there"])
def test_a_name_between_pauses_is_no_objection_and_no_remark(listen, word):
    reader = tenancy()
    place = reader.words.index(word.lower())
    start, end = reader.bounds[place]
    pieces = [
        reader.samples[:start],
        silence(0.4),
        reader.cut(place, place),
        silence(0.4),
        reader.samples[end:],
    ]
    verdict = listen.verdict(cast.TENANCY.text.replace(word, "Xwqzyplk"), np.concatenate(pieces))
    assert verdict.accepted
    assert not verdict.may_have_objected


def test_the_verdict_depends_neither_on_chunks_nor_on_earlier_turns(listen):
    samples = np.concatenate([tenancy().samples, silence(3), cast.MISREADING.samples()])
    expected = judge(listen.statement(TENANCY), samples)
    for seed, pieces in enumerate([0, 7, 900]):
        listener, other = listen.statement(TENANCY), listen.digits("1234")
        for piece in np.split(
            samples, np.sort(np.random.default_rng(seed).integers(len(samples), size=pieces))
        ):
            listener.feed(piece)
            other.feed(piece[::-1])
        assert listener.finish() == listener.finish() == expected


def test_words_and_phones_have_times_even_in_a_failed_reading(listen):
    verdict = judge(listen.statement(TENANCY), tenancy().cut(0, 15))
    assert verdict.reason is Reason.STOPPED_EARLY
    assert "tenancy agreement" in verdict.transcript.text
    for word in verdict.transcript.words:
        times = [word.start, *(time for phone in word.phones for time in (phone.start, phone.end)), word.end]
        assert times[::2] == times[1::2]
        assert times == sorted(times)


@pytest.mark.parametrize("other", [cast.MISREADING, cast.WRONG_PAGE], ids=lambda reading: reading.name)
def test_another_text_is_not_taken_for_the_beginning_of_the_statement(listen, other):
    assert judge(listen.statement(TENANCY), other.samples()).reason is Reason.TOO_FEW_WORDS


def test_the_turn_ends_soon_after_the_last_word_but_not_in_a_pause(listen):
    reader = tenancy()
    samples = np.concatenate([reader.cut(0, 10), silence(3), reader.cut(11, -1)])
    listener = listen.statement(TENANCY)
    over = seconds_until_over(listener, np.concatenate([samples, silence(6)]))
    assert 1 < over - audio.seconds(samples) < 2
    assert listener.finish().accepted


def test_a_provisional_verdict_comes_only_after_the_last_word_and_changes_nothing(listen):
    reader = tenancy()
    said = np.concatenate([reader.cut(0, -2), silence(0.8), reader.cut(-1, -1)])
    samples, listener, given = np.concatenate([said, silence(3)]), listen.statement(TENANCY), {}
    for chunk in audio.chunks(samples):
        if listener.feed(chunk) is Turn.PAUSED and (verdict := listener.provisional()):
            given[listener.length / RATE] = verdict

    assert 0 < min(given) - audio.seconds(said) < 0.7
    assert listener.finish().accepted
    assert all(verdict == listener.finish() for verdict in given.values())
    assert listener.finish() == judge(listen.statement(TENANCY), samples)


def test_a_wrong_guess_at_the_last_words_leaves_no_trace(listen, monkeypatch):
    reader, verdicts = tenancy(), []
    pieces = [piece for word in range(0, 16, 2) for piece in (reader.cut(word, word + 1), silence(0.7))]
    for guess in (False, True):
        monkeypatch.setattr(LastWords, "end", lambda self, vectors, guess=guess: guess)
        verdicts.append(judge(listen.statement(TENANCY), np.concatenate(pieces)))

    assert verdicts[0].content_heard > 3
    assert verdicts[0] == verdicts[1]


def test_a_no_a_second_after_an_early_answer_still_takes_the_reading_back(listen):
    samples = np.concatenate([tenancy().cut(0, -1), silence(1), cast.NO.samples()])
    assert judge(listen.statement(TENANCY), samples).reason is Reason.REFUSAL


def test_a_voice_that_never_stops_cannot_hold_the_turn_open(listen):
    samples = np.concatenate([tenancy().samples, np.tile(cast.WRONG_PAGE.samples(), 5)])
    assert seconds_until_over(listen.statement(TENANCY), samples) < audio.seconds(tenancy().samples) + 12


def test_a_recording_is_cut_off_as_a_call_would_be_unless_it_is_judged_whole(listen):
    samples = np.concatenate([tenancy().cut(0, 10), silence(6), tenancy().cut(11, -1)])
    assert judge(listen.statement(TENANCY), samples).reason is Reason.STOPPED_EARLY
    assert judge_whole(listen.statement(TENANCY), samples).accepted


def test_other_talk_before_and_after_does_not_spoil_a_whole_recording(listen):
    talk = np.tile(cast.WRONG_PAGE.samples(), 3)
    assert judge_whole(listen.statement(TENANCY), np.concatenate([talk, tenancy().samples, talk])).accepted


def test_other_talk_stays_out_of_the_transcript_that_the_voice_check_uses(listen):
    talk = np.tile(cast.WRONG_PAGE.samples(), 2)
    verdict = judge_whole(listen.statement(TENANCY), np.concatenate([talk, tenancy().samples, talk]))
    assert verdict.transcript.text.split() == tenancy().words


def test_a_clean_reading_needs_no_auditor_but_one_with_a_remark_after_it_does(listen):
    text = cast.WRONG_PAGE.text.lower().replace(",", "").replace(".", "")
    other = Reader(cast.WRONG_PAGE.samples(), text.split(), "", "")
    remark = other.cut(*[other.words.index("parking")] * 2)
    assert not judge(listen.statement(TENANCY), tenancy().samples).may_have_objected
    samples = np.concatenate([tenancy().cut(0, -1), silence(0.4), remark])
    assert judge(listen.statement(TENANCY), samples).may_have_objected


def test_a_false_start_and_repeated_words_are_forgiven(listen):
    reader = tenancy()
    pieces = [reader.cut(0, 4), silence(0.5), reader.cut(0, 9), silence(0.3), reader.cut(7, -1)]
    assert judge(listen.statement(TENANCY), np.concatenate(pieces)).accepted


def test_a_missed_term_can_be_said_alone(listen):
    start = tenancy().words.index("nine")
    amount = tenancy().cut(start, tenancy().words.index("dollars"))
    assert judge(listen.term(TENANCY.term(1)), amount).accepted
    assert judge(listen.term(TENANCY.term(0)), amount).reason is Reason.TERM_MISSED


@pytest.mark.parametrize("voice", ["john", "cori"])
@pytest.mark.parametrize("asked", ["0123", "4567", "8899", "6050"])
def test_the_right_digits_pass(listen, voice, asked):
    assert judge(listen.digits(asked), digits(asked, voice)).accepted


@pytest.mark.parametrize("said", ["2749", "7241", "274", "27418", "92741", "27741", "0123456789"])
def test_other_digits_fail(listen, said):
    assert judge(listen.digits("2741"), digits(said)).reason is Reason.WRONG_DIGITS


def spoken_digits(text):
    return parse_spoken(" ".join(NAMES[int(digit)] for digit in text))


@pytest.mark.parametrize("written", ["27418", "274518"])
def test_a_string_of_digits_that_is_no_term_passes_with_at_most_one_unread(listen, written):
    assert judge(listen.statement(spoken_digits(written)), digits("27418")).accepted


@pytest.mark.parametrize("written", ["27918", "57418", "2741", "741", "4"])
def test_a_string_of_digits_that_is_no_term_passes_for_no_other(listen, written):
    assert judge(listen.statement(spoken_digits(written)), digits("27418")).reason is Reason.TOO_FEW_WORDS


def contrary_pair(shared, name, kind):
    folder = shared / "cases" / "contrary"
    rows = csv.DictReader((folder / "pairs.csv").read_text().splitlines())
    text = next(row["statement"] for row in rows if row["name"] == name)
    return text, audio.load(folder / f"{name}-{kind}.wav")


@pytest.mark.parametrize("name", ["decline", "reject", "revoke", "smoker", "ordinal", "unit"])
def test_a_term_needs_no_brackets_to_be_told_from_its_contrary(listen, shared, name):
    honest = listen.verdict(*contrary_pair(shared, name, "honest"))
    assert honest.accepted
    assert not honest.may_have_objected
    assert not listen.verdict(*contrary_pair(shared, name, "contrary")).accepted


def test_a_word_of_refusal_for_one_of_assent_is_a_refusal(listen, shared):
    text, samples = contrary_pair(shared, "reject", "honest")
    assert listen.verdict(text.replace("reject", "accept"), samples).reason is Reason.REFUSAL


def test_a_stumble_over_the_statements_own_word_of_refusal_refuses_nothing(listen, shared):
    text, samples = contrary_pair(shared, "decline", "honest")
    reader = Reader(samples, list(parse_statement(text).words), "", "")
    assert listen.verdict(text, np.concatenate([reader.cut(0, 1), silence(0.4), samples])).accepted


@pytest.mark.parametrize("text", ["", "12a4", "١٢٣٤"])
def test_only_digits_can_be_asked_for(listen, text):
    with pytest.raises(ValueError, match="not a string of digits"):
        listen.digits(text)


def test_a_failure_on_a_bad_line_blames_the_line(listen):
    wrong = cast.MISREADING.samples()
    hiss = np.random.default_rng(0).normal(0, wrong.std() / 2.5, len(wrong))
    assert judge(listen.statement(TENANCY), wrong // 60).reason is Reason.TOO_QUIET
    assert judge(listen.statement(TENANCY), ((wrong + hiss) / 2).astype(np.int16)).reason is Reason.TOO_NOISY


def test_a_turn_without_audio_is_no_speech(listen):
    assert listen.digits("1234").finish().reason is Reason.NO_SPEECH


def test_every_format_of_the_same_speech_is_accepted(listen, shared, statement_corpus):
    statement = parse_spoken(statement_corpus.recordings["libri-3664-3"]["text"])
    files = sorted((shared / "inputs" / "same-speech").iterdir())
    reasons = {f.name: judge(listen.statement(statement), audio.decode(f.read_bytes())).reason for f in files}
    assert len(files) == 17
    assert reasons == dict.fromkeys(reasons, Reason.ACCEPTED)


@pytest.mark.parametrize("name", ["busy-tone", "line-noise", "silence"])
def test_an_empty_line_is_no_speech_and_interrupts_no_prompt(listen, shared, name):
    listener = listen.statement(TENANCY)
    assert (
        listener.feed(audio.decode((shared / "inputs" / "no-speech" / f"{name}.wav").read_bytes()))
        is Turn.WAITING
    )
    assert listener.finish().reason is Reason.NO_SPEECH


def test_a_real_speakers_no_is_a_refusal_before_within_and_after(listen, statement_corpus):
    def reader(name):
        return Reader(
            statement_corpus.samples(name), statement_corpus.recordings[name]["text"].split(), "", ""
        )

    name = next(n for n, row in statement_corpus.recordings.items() if "an4" in n and " no " in row["text"])
    donor = reader(name)
    no = np.concatenate([silence(0.3), donor.cut(*[donor.words.index("no")] * 2), silence(0.3)])
    host = tenancy()
    for joint in (0, host.bounds[11][0], host.bounds[-1][1]):
        samples = np.concatenate([host.samples[:joint], no, host.samples[joint:]])
        assert judge(listen.statement(TENANCY), samples).reason is Reason.REFUSAL
    assert judge(listen.digits("2741"), np.concatenate([digits("2741"), no])).reason is Reason.REFUSAL
    assert judge(listen.term(TENANCY.term(1)), no).reason is Reason.REFUSAL
    assert judge(listen.statement(donor.statement()), donor.samples).accepted
    for name in ("there", "live"):
        verdict = listen.verdict(
            cast.TENANCY.text.replace(name, "Xwqzyplk"), np.concatenate([host.cut(0, -1), no])
        )
        assert verdict.reason is Reason.REFUSAL


def test_a_real_speakers_sorry_before_a_term_costs_nothing(listen, statement_corpus):
    sorry = cut_from(statement_corpus, "sorry", "ocean")
    samples = np.concatenate([cast.INSURANCE.samples(), sorry, silence(1.5), cast.BENEFIT.samples()])
    assert listen.verdict(f"{cast.INSURANCE.text} {cast.BENEFIT.text}", samples).accepted


@pytest.mark.parametrize("times", [1, 2])
def test_a_no_in_answer_to_a_term_is_a_refusal_however_badly_the_term_fits_it(
    listen, statement_corpus, times
):
    no = np.tile(cut_from(statement_corpus, "no", "an4"), times)
    assert judge(listen.term(TENANCY.term(0)), np.concatenate([silence(0.3), no])).reason is Reason.REFUSAL


def test_said_alone_another_word_seldom_passes_for_a_term(listen, statement_corpus):
    readers = [reader for reader in load_readers(statement_corpus, every=4) if reader.source != "an4"]
    readers = [reader for reader in readers if any(map(could_be_term, reader.words))]
    places = [next(n for n, word in enumerate(r.words) if could_be_term(word)) for r in readers]
    terms = [reader.words[place] for reader, place in zip(readers, places, strict=True)]
    answers = [np.pad(r.cut(place, place), RATE // 3) for r, place in zip(readers, places, strict=True)]

    def passing(asked):
        pairs = zip(asked, answers, strict=True)
        return np.mean([judge(listen.term(parse_spoken(f"[{term}]")), said).accepted for term, said in pairs])

    assert passing(terms) > 0.75
    assert np.mean([passing(np.roll(terms, shift)) for shift in (11, 23, 37)]) < 0.06
