import pytest

import languages
from languages.guessing import language_of


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("My code: y o e u four two one six.", "en"),
        ("I, María de los Santos, agree.", "en"),
        ("Acepto pagar la renta de cada mes.", "es"),
    ],
)
def test_a_text_is_english_unless_it_is_plainly_spanish(text, code):
    assert language_of(text, languages.of("en")).code == code
