import numpy as np
import pytest

from speech import audio
from verification.engine.fraud.search import (
    VoiceList,
    check_other_signers,
    check_watchlist,
    search_threshold,
    voice_vector,
)
from verification.engine.fraud.thresholds import FALSE_ALARMS

SPEAKERS = ("libri-3664", "libri-8226", "libri-8098", "libri-3526")


@pytest.fixture(scope="module")
def voices(neural_engine, statement_corpus):
    analyses = (neural_engine.analyse(statement_corpus.samples(f"{speaker}-1")) for speaker in SPEAKERS)
    return VoiceList(SPEAKERS, np.array([voice_vector(neural_engine, analysis) for analysis in analyses]))


@pytest.fixture(scope="module")
def caller(neural_engine, statement_corpus):
    return neural_engine.analyse(statement_corpus.samples("libri-3664-3"))


def test_a_voice_under_another_name_is_flagged_but_not_under_its_own(neural_engine, voices, caller):
    assert check_other_signers(neural_engine, caller, voices, own="new").matches == ("libri-3664",)
    assert check_other_signers(neural_engine, caller, voices, own="libri-3664") is None


def test_a_voice_is_found_on_a_watchlist_of_one_and_a_stranger_is_not(neural_engine, voices, caller):
    assert check_watchlist(neural_engine, caller, VoiceList(["a"], voices.vectors[:1])).matches == ("a",)
    assert check_watchlist(neural_engine, caller, VoiceList(["b"], voices.vectors[1:2])) is None


def test_an_empty_list_or_a_silent_recording_finds_nobody(neural_engine, voices, caller):
    assert check_watchlist(neural_engine, caller, VoiceList([], np.array([]))) is None
    assert check_watchlist(neural_engine, neural_engine.analyse(audio.silence(3)), voices) is None


@pytest.mark.parametrize(
    ("size", "mean", "spread"),
    [(1, 0, 1), (30, 0, 1), (200, 1.5, 1), (5000, 0, 1), (5000, 1.5, 1), (5000, 0, 1.3)],
)
def test_false_alarms_hold_as_the_list_grows_and_where_strangers_are_more_alike(size, mean, spread):
    rng = np.random.default_rng(0)
    searches = (rng.normal(mean, spread, size) for _ in range(2000))
    assert np.mean([scores.max() > search_threshold(scores, size) for scores in searches]) <= 2 * FALSE_ALARMS


@pytest.mark.parametrize(("strangers", "names"), [(0, 2), (0, 5), (20, 10), (5000, 100)])
def test_a_voice_under_many_names_does_not_hide_among_them(strangers, names):
    rng = np.random.default_rng(0)
    scores = np.r_[rng.normal(size=strangers), rng.normal(6, 0.5, names)]
    assert scores.max() > search_threshold(scores, len(scores))
