import pytest
from hypothesis import given
from hypothesis import strategies as st

import languages
from languages.others.vocabularies import vocabularies
from speech.asr.acoustic_model import shipped_model
from speech.neural.dictation import LANGUAGES
from speech.spanish_sounds import phonemes

SPANISH = languages.of("es").vocabulary
EVERY = [SPANISH, *vocabularies().values()]


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("acepto", "asˈepto"),
        ("pagar", "paɣˈaɾ"),
        ("dólares", "dˈolaɾes"),
        ("dieciséis", "djesisˈejs"),
        ("día", "dˈia"),
        ("hoy", "ˈoj"),
        ("quince", "kˈinse"),
        ("guerra", "ɡˈera"),
        ("pingüino", "piŋɡwˈino"),
        ("gente", "xˈente"),
        ("honra", "ˈonra"),
        ("año", "ˈaɲo"),
        ("México", "mˈexiko"),
        ("examen", "eksˈamen"),
        ("de", "de"),
    ],
)
def test_spelling_gives_the_sounds_and_the_stress(word, sounds):
    assert "".join(phonemes(word)) == sounds


def test_spain_tells_z_from_s():
    assert "".join(phonemes("doscientos", seseo=False)) == "dosθjˈentos"


@given(st.sampled_from(EVERY), st.text(max_size=12) | st.text("0123456789.,€ hъː'", max_size=14))
def test_any_word_of_any_text_can_be_sought_in_the_sound(vocabulary, text):
    for word in vocabulary.split(text):
        assert vocabulary.sounds(word)
        for phones in vocabulary.sounds(word):
            assert len(shipped_model().states(phones, "SIL", "SIL"))


def test_whisper_has_a_token_for_each_language():
    assert {vocabulary.dictation.language for vocabulary in EVERY} <= set(LANGUAGES.split())


@pytest.mark.parametrize(
    ("tag", "text", "words"),
    [
        ("fr-CA", "Je n’accepte pas 1 250,50 $.", "je n'accepte pas 1250,50 $"),
        ("de", "Ich zahle €1.250,00 für März.", "ich zahle 1250 € für märz"),
        ("ru", "Я по-прежнему согласен.", "я по прежнему согласен"),
        ("ja", "２００円です。", "200 円 で す"),
        ("es", "¿Acepto el año? ¡Sí!", "acepto el año sí"),
    ],
)
def test_a_text_is_cut_into_words_as_they_are_said(tag, text, words):
    assert languages.vocabulary_of(tag).split(text) == words.split()


def test_figures_sound_like_the_same_number_in_words():
    german = languages.vocabulary_of("de")
    assert german.sounds("250") == german.sounds("zweihundertfünfzig")


def test_a_language_that_whisper_knows_poorly_is_not_heard():
    assert languages.vocabulary_of("cy") is None


@pytest.mark.parametrize(
    ("word", "rival"), [("doscientas", "trescientos"), ("un", "dos"), ("sesenta", "setenta")]
)
def test_every_form_of_a_number_has_other_numbers_as_rivals(word, rival):
    assert rival in SPANISH.rivals_of(word)


def test_a_number_is_no_rival_of_its_other_gender():
    assert "doscientos" not in SPANISH.rivals_of("doscientas")
