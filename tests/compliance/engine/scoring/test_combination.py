"""What is believed when the two grammars disagree, on paths that are given rather than decoded."""

import numpy as np
import pytest

from compliance.engine.decoding.grammar import Insertion, InsertionKind
from compliance.engine.decoding.heard import Heard
from compliance.engine.decoding.script import Script
from compliance.engine.scoring.classifiers import shipped_classifiers
from compliance.engine.scoring.combination import combine
from compliance.engine.scoring.features import HypothesisPair
from compliance.engine.scoring.remarks import has_unexplained_remark
from compliance.statements import parse_spoken
from languages.en.accents import accented
from speech.asr.acoustic_model import FRAME_RATE, Frames
from speech.transcript import Phone

SCRIPT = Script.of(parse_spoken("we pay [nine] pounds now too"))
NO, FIVE = Insertion("no", InsertionKind.REFUSAL), Insertion("five", InsertionKind.RIVAL, 0)
WORD = 0.3  # seconds


@pytest.fixture(params=["network", "rescorer"])
def classifiers(request):
    return shipped_classifiers(request.param)


def at(place, token, fit=-2.0):
    return Heard(token, place * WORD, (place + 1) * WORD, (Phone("AH", 0, 0),) * 3, fit)


def reading(**fits):
    return [at(place, slot, fits.get(slot.text, -2.0)) for place, slot in enumerate(SCRIPT.slots)]


def instead_of(text, token, fit, its_own_fit):
    statement_path = reading(**{text: its_own_fit})
    competitor_path = [
        at(n, token, fit) if item.token.text == text else item for n, item in enumerate(statement_path)
    ]
    return HypothesisPair(competitor_path, statement_path)


def combined(paths, classifiers):
    return " ".join(item.token.text for item in combine(SCRIPT, paths, classifiers).path if item.token)


def test_a_no_in_the_place_of_a_word_that_fits_about_as_well_is_that_word(classifiers):
    paths = instead_of("now", NO, -3.0, -3.5)
    assert combined(paths, classifiers) == "we pay nine pounds now too"
    assert not combine(SCRIPT, paths, classifiers).doubtful


@pytest.mark.parametrize("fit", [-1.0, -3.0, -5.0])
def test_a_no_that_stands_alone_is_believed_even_if_it_fits_poorly(classifiers, fit):
    paths = HypothesisPair([*reading(), at(8, NO, fit)], [*reading(), at(8, None)])
    assert combined(paths, classifiers).endswith("too no")


def test_as_a_no_gets_clearer_it_is_first_ignored_then_doubted_then_believed(classifiers):
    stages = []
    for fit in np.linspace(-9, 0, 30):
        paths = HypothesisPair([*reading(), at(6, NO, fit)], [*reading(), at(6, None)])
        stages.append(
            combine(SCRIPT, paths, classifiers).doubtful + combined(paths, classifiers).endswith("no")
        )
    assert stages == sorted(stages)
    assert set(stages) == {0, 1, 2}


def test_a_rival_that_ousts_its_terms_word_is_believed_however_badly_both_fit(classifiers):
    assert combined(instead_of("nine", FIVE, -6.0, -7.0), classifiers) == "we pay five pounds now too"


def test_a_rival_that_ousts_another_word_is_that_word(classifiers):
    assert combined(instead_of("pounds", FIVE, -2.0, -5.0), classifiers) == "we pay nine pounds now too"


@pytest.mark.parametrize(
    ("seconds", "power", "competitor_path", "expected"),
    [
        (WORD, 1, [], True),
        (WORD, 1, [at(8, NO, -7.0)], True),
        (WORD, 1, [at(8, Insertion("um", InsertionKind.ASIDE))], False),
        (WORD, 0.01, [], False),
        (3, 1, [], False),
    ],
    ids=["unknown", "unclear refusal", "hesitation", "breath", "television"],
)
def test_a_short_remark_that_no_word_explains_is_noticed(seconds, power, competitor_path, expected):
    time = np.arange(8 * FRAME_RATE) / FRAME_RATE
    remark = (time >= 8 * WORD) & (time < 8 * WORD + seconds)
    samples = np.sqrt(np.where(remark, power, 1.0))[:, None] * [1, -1]
    frames = Frames(np.empty(0), ((time < 6 * WORD) | remark).astype(float), samples)
    assert (
        has_unexplained_remark(frames, HypothesisPair([*reading(), *competitor_path], reading())) is expected
    )


def test_an_accent_may_drop_an_r_but_not_before_a_vowel():
    assert ("F", "AO") in accented("four")
    assert accented("rent") == []
