import numpy as np
import pytest
from scipy import signal

from sayso.demo import cast
from speech.audio import RATE, silence
from speech.lines import CODECS, simulate_line

SPEECH = cast.TENANCY.samples()[: 2 * RATE + 37]


def through(seed, samples=SPEECH):
    return simulate_line(samples, np.random.default_rng(seed))


@pytest.mark.parametrize("name", CODECS)
def test_a_codec_keeps_the_length_and_the_timing(name):
    received = CODECS[name](SPEECH)
    assert (len(received), received.dtype) == (len(SPEECH), np.int16)
    assert abs(signal.correlate(received * 1.0, SPEECH * 1.0).argmax() - (len(SPEECH) - 1)) <= 1
    assert np.corrcoef(received, SPEECH)[0, 1] > 0.6


def test_the_seed_decides_the_line():
    assert np.array_equal(through(1), through(1))
    assert not np.array_equal(through(1), through(2))


@pytest.mark.parametrize("seed", range(4))
def test_one_seed_is_one_line_whatever_the_length(seed):
    short, long = through(seed), through(seed, np.tile(SPEECH, 2))
    assert np.corrcoef(short, long[: len(short)])[0, 1] > 0.8
    assert short.std() == pytest.approx(long.std(), rel=0.1)


def test_silence_comes_out_as_line_noise():
    assert 0 < through(0, silence(1)).std() < 5000
