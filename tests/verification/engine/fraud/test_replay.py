import numpy as np
import pytest
from scipy import signal

from sayso.demo import cast
from speech import audio
from speech.corpus import Corpus
from speech.lines import simulate_line
from verification.engine.fraud.replay import Fingerprint, check_replay


@pytest.fixture(scope="module")
def earlier():
    return {reading.name: Fingerprint.of(reading.samples()) for reading in (cast.TENANCY, cast.BENEFIT)}


DISGUISES = {
    "none": lambda sound: sound,
    "another line": lambda sound: simulate_line(sound, np.random.default_rng(0))[77:],
    "a late start": lambda sound: np.concatenate([audio.silence(100), sound]),
    "an excerpt among other speech": lambda sound: np.concatenate(
        [cast.PAYMENT.samples(), sound[8000:56000]]
    ),
    "faster": lambda sound: signal.resample_poly(sound / 2, 100, 103).astype(np.int16),
    "slower": lambda sound: signal.resample_poly(sound / 2, 100, 97).astype(np.int16),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_replay_is_flagged_and_its_original_named(earlier, disguise):
    suspicion = check_replay(Fingerprint.of(DISGUISES[disguise](cast.TENANCY.samples())), earlier)
    assert suspicion.matches == ("tenancy",)
    assert "played back" in suspicion.reason


@pytest.mark.parametrize("reading", [cast.INSURANCE, cast.PAYMENT], ids=lambda reading: reading.name)
def test_another_reading_in_the_same_voice_is_no_replay(earlier, reading):
    assert check_replay(Fingerprint.of(reading.samples()), earlier) is None


def test_saying_the_same_words_again_is_no_replay(shared):
    corpus = Corpus(shared / "corpus" / "passphrase")
    enrolments = corpus.table("enrolments")
    for model in sorted({row["model"] for row in enrolments})[:8]:
        new, *old = (
            Fingerprint.of(corpus.samples(r["recording"])) for r in enrolments if r["model"] == model
        )
        assert check_replay(new, dict(zip("abc", old, strict=True))) is None


@pytest.mark.parametrize("length", [0, 10, 80_000])
def test_silence_is_like_nothing_not_even_silence(length):
    silence = Fingerprint.of(np.zeros(length, np.int16))
    assert silence.likeness(silence) == 0


def test_a_fingerprint_survives_storage_and_stays_small_for_any_length(earlier):
    stored = Fingerprint.of(np.tile(cast.TENANCY.samples(), 20)).to_bytes()
    assert len(stored) <= 18_000
    assert check_replay(Fingerprint.from_bytes(stored), earlier).matches == ("tenancy",)
