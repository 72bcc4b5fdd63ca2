import pytest
from anyascii import anyascii
from django.conf import settings as django_settings
from hypothesis import given, settings
from hypothesis import strategies as st

import languages
from compliance.engine.listening import judge_whole, listen_for_statement
from compliance.engine.requests import asks_to_hear
from compliance.statements.parsing import read_text
from languages.en.phonemes import phonemes
from speech import audio
from speech.neural.open_recogniser import open_recogniser
from speech.synthesis import sentences
from speech.synthesis.synthesiser import synthesise
from telephony import prompts
from telephony.prompts import Prompt
from tests import published
from tests.arabic import padded


def spoken(text, locale="en-US"):
    folder = published.voices(languages.primary(locale)) or pytest.skip(
        "needs a voice, which cannot be fetched"
    )
    voice, words = languages.of(locale).voice, read_text(text, locale).aloud
    return synthesise(words, voice, folder, django_settings.INSTALLED_MODEL_CACHE)


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["a", "b.", "agreement" * 4]), st.sampled_from(["", "", *",;.?"]))))
def test_sentences_keep_every_word_and_each_fits_one_breath(parts):
    words = [word for part in parts for word in part if word]
    split = list(sentences.split(words))

    assert [word for each in split for word in each if word not in ",;.?"] == [word for word, _ in parts]
    for sentence in split:
        assert sentence[0] not in ",;.?"
        assert sentence[-1] in ",;.?"
        assert len("".join(sentence)) <= sentences.LONGEST_BREATH + 1


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("Please read it.", "ɹˈiːd"),
        ("I have read it.", "ɹˈɛd"),
        ("We record it.", "ɹɪkˈɔːd"),
        ("Keep a record.", "ɹˈɛkɔːd"),
        ("Pay 15.", "fɪftˈiːn"),
        ("On March 13.", "θˈɜːtiːnθ"),
        ("Pay 50.", "fˈɪfti"),
        ("Plan A.", "ˈeɪ"),
        ("You can't.", "kˈant"),
    ],
)
def test_english_words_are_stressed_as_they_are_meant(text, sounds):
    assert sounds in phonemes(read_text(text, "en-US").aloud)


def test_the_notice_and_consent_take_fifteen_seconds_at_most():
    assert audio.seconds(prompts.render([Prompt.NOTICE, Prompt.ASK_CONSENT])) <= 15


@pytest.mark.slow
def test_the_voice_says_what_the_word_check_listens_for():
    text = "I agree to pay $1,250.50 to Dr. Smith on March 3, 2027."

    assert judge_whole(listen_for_statement(read_text(text, "en-US")), padded(spoken(text))).accepted


@pytest.mark.parametrize(
    ("locale", "text"),
    [
        ("en-US", "You must pay fifteen dollars, and not fifty."),
        ("es-US", "Si acepta, marque dos. Repita eso."),
    ],
)
def test_whisper_understands_the_voice(open_model, locale, text):
    recogniser, dictation = open_recogniser(open_model), languages.of(locale).vocabulary.dictation
    heard = recogniser.transcribe(recogniser.encode(padded(spoken(text, locale)), dictation))

    # Whisper may write an accent on a syllable that is rightly stressed without one.
    assert [anyascii(word.text) for word in heard] == list(read_text(text, locale).words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "is_request"), [("Could you please read it to me?", True), ("Let me find my glasses.", False)]
)
def test_a_request_to_hear_the_statement_is_told_from_other_talk(word_model, text, is_request):
    assert asks_to_hear(padded(spoken(text)), languages.of("en").vocabulary, word_model) is is_request
