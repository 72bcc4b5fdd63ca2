import pytest

from compliance.engine.accents import accented
from compliance.engine.grammar import Intruder, Kind
from compliance.engine.hearing import Heard, believed

NO = Intruder("no", Kind.REFUSAL)


def word(fit, token=None):
    return Heard(token, 0, 1, fit=fit)


@pytest.mark.parametrize(
    ("fit", "beside", "words_missing", "expected"),
    [
        (-2.3, [-2, -2], False, True),
        (-2.3, [-2, -6], False, False),
        (-2.3, [-2, -2], True, False),
        (-1.5, [-7], True, True),
        (-4.0, [], False, True),
        (-4.0, [], True, False),
    ],
)
def test_a_no_must_be_clearer_where_it_could_be_a_mispronounced_word(fit, beside, words_missing, expected):
    assert believed(word(fit, NO), [word(other) for other in beside], words_missing) is expected


def test_an_accent_may_drop_an_r_but_not_before_a_vowel():
    assert ("F", "AO") in accented("four")
    assert accented("rent") == []
