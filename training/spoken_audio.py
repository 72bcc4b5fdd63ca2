"""Render the fixed prompts and the demo's callers.

python -m training.spoken_audio renders whatever is missing; delete a file to have it rendered again.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np
from tqdm import tqdm

import languages
from compliance.engine.listening import judge, listen_for_digits, listen_for_statement, listen_for_term
from compliance.statements import parse_spoken
from compliance.statements.parsing import read_text
from languages.en.phonemes import phonemes
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso import data_folder
from sayso.demo import cast
from speech import audio
from speech.hub import download
from speech.synthesis.sentences import PAUSE_SECONDS
from speech.synthesis.synthesiser import SPEED, synthesise
from speech.synthesis.voices import Voice, kokoro_voice, piper_voice
from telephony import prompts
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER
from telephony.prompts import Prompt
from training.term_words import TERM_WORDS

Wanted = tuple[Path, Callable[[], audio.Samples]]  # a file, and what renders it

SPANISH = languages.of("es")
VOICES = {
    "ljspeech": languages.of("en").voice,
    "john": piper_voice(
        "john",
        "en/en_US/john/medium/en_US-john-medium",
        network_sha256="789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        symbols_sha256="af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
        phonemes=phonemes,
    ),
    "cori": piper_voice(
        "cori",
        "en/en_GB/cori/high/en_GB-cori-high",
        network_sha256="470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        symbols_sha256="9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
        phonemes=phonemes,
    ),
    "ef_dora": SPANISH.voice,
    "em_alex": kokoro_voice(
        "em_alex",
        style_sha256="27809e9eafdcbcfff90a3016c697568676531de2a2c39cee29c96c7bd6b83e95",
        phonemes=SPANISH.voice.phonemes,
    ),
    "em_santa": kokoro_voice(
        "em_santa",
        style_sha256="ad43b774e1ca24d05c6161297d8aeb770ac3d29bb95daf516727af5f7d543683",
        phonemes=SPANISH.voice.phonemes,
    ),
}
SPANISH_VOCABULARY = (
    *("manzana", "amarillo", "camino", "ventana", "jardín", "caballo"),
    *("botella", "domingo", "elefante", "tomate", "paraguas", "chocolate"),
)
TAKES = 12
BRISK, LONE_WORD = 1.28, 0.8  # speeds: for the prompts that every call has, and for single words
IN_EVERY_CALL = {
    *(Prompt.GREETING, Prompt.ASK_CODE, Prompt.NOTICE, Prompt.ASK_CONSENT, Prompt.ASK_STATEMENT),
    *(Prompt.ASK_DIGITS, Prompt.THANK_YOU, Prompt.SIGNED, Prompt.GOODBYE, Prompt.OFFER_READING),
    *(Prompt.RECORDING_NOTICE, Prompt.ASK_RECORDING_CONSENT, Prompt.OFFER_LANGUAGE),
}


def speak(voice: Voice, text: str, locale: str = "en-US", speed: float = SPEED) -> audio.Samples:
    folder = data_folder.voices_folder()
    if not voice.is_in(folder):
        for file in voice.files:
            download(file, voice.folder_in(folder))
    return synthesise(read_text(text, locale).aloud, voice, folder, data_folder.model_cache_folder(), speed)


def after_a_pause(samples: audio.Samples) -> audio.Samples:
    return np.concatenate([audio.silence(PAUSE_SECONDS), samples])


def speak_word(voice: Voice, text: str) -> audio.Samples:
    """Piper sometimes garbles a lone word, and differs each time. Keep the first clear take."""
    term, takes = parse_spoken(f"[{text.rstrip('.').lower()}]").term(0), []
    for _ in range(TAKES):
        takes.append(after_a_pause(speak(voice, text, speed=LONE_WORD)))
        if judge(listen_for_term(term), np.concatenate([takes[-1], audio.silence(0.5)])).accepted:
            return takes[-1]
    return sorted(takes, key=len)[TAKES // 2]


def speak_digit(voice: Voice, digit: str) -> audio.Samples:
    """Scripted callers' digits must always pass, so they are cut from a run, where Piper is steadier."""
    rng, pause = np.random.default_rng(0), audio.silence(PAUSE_SECONDS)
    for _ in range(5 * TAKES):
        run = "".join(map(str, rng.integers(10, size=2))) + digit
        spoken = speak(voice, f"The number is {', '.join(prompts.digit_words(run))}.")
        heard = judge(
            listen_for_statement(parse_spoken("the number is " + " ".join(prompts.digit_words(run)))), spoken
        )
        if not heard.accepted:
            continue
        clip = np.concatenate([pause, spoken[round(heard.transcript.words[-1].start * audio.RATE) :]])
        answers = (np.concatenate([audio.silence(wait), *[clip] * 4, pause]) for wait in rng.random(6) / 2)
        if all(judge(listen_for_digits(digit * 4, ENGLISH), answer).accepted for answer in answers):
            return clip
    raise RuntimeError(f"{voice.name} never said {digit} clearly.")


def save(samples: audio.Samples, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("pcm_mulaw", rate=audio.RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        frame.sample_rate = audio.RATE
        container.mux(stream.encode(frame) + stream.encode(None))


def speak_spanish_word(voice: Voice, word: str) -> audio.Samples:
    """Kokoro puts a stray vowel before a lone word, so the word is cut from after another, at their gap."""
    spoken = speak(voice, f"Diga: {word}.", "es-US", 0.9)
    gap = range(round(0.38 * audio.RATE), round(0.58 * audio.RATE), audio.CHUNK // 2)
    return after_a_pause(spoken[min(gap, key=lambda at: spoken[at : at + audio.CHUNK].std()) :])


def wanted() -> Iterator[Wanted]:
    for reading in cast.READINGS:
        yield reading.path, partial(speak, VOICES[reading.voice], reading.text, reading.locale)
    yield from _english()
    yield from _spanish()
    for language in languages.spoken().values():
        yield from _translated_prompts(language)


def _translated_prompts(language: languages.Language) -> Iterator[Wanted]:
    script = language.folder / "script.tsv"
    for line in script.read_text().splitlines() if script.exists() else []:
        file, _, text = line.split("\t")
        yield language.recordings / file, partial(speak, language.voice, text, language.locales[0].tag)


def _spanish() -> Iterator[Wanted]:
    for name in ("ef_dora", "em_alex", "em_santa"):
        for word in SPANISH_VOCABULARY:
            path = SPANISH.recordings / "vocabulary" / name / f"{word}.wav"
            yield path, partial(speak_spanish_word, VOICES[name], word)
    for word in SPANISH.vocabulary.digits:
        yield SPANISH.recordings / "words" / f"{word}.wav", partial(speak_spanish_word, SPANISH.voice, word)
        yield VOICES_FOLDER / "em_alex" / f"{word}.wav", partial(speak_spanish_word, VOICES["em_alex"], word)


def _english() -> Iterator[Wanted]:
    english = languages.of("en").voice
    for name in ("ljspeech", "john", "cori"):
        for word in prompts.VOCABULARY:
            path = prompts.ENGLISH / "vocabulary" / name / f"{word}.wav"
            yield path, partial(speak_word, VOICES[name], word)
    for prompt in Prompt:
        speed = BRISK if prompt in IN_EVERY_CALL else SPEED
        yield prompts.path_of(prompt), partial(speak, english, prompt.value, speed=speed)
    for word in sorted({*TERM_WORDS, *ENGLISH.digits}):
        yield prompts.path_of(word), partial(speak_word, english, word.upper() if "." in word else word)
    for name in (cast.SIGNER_VOICE, cast.OTHER_VOICE):
        for digit, word in enumerate(ENGLISH.digits):
            yield VOICES_FOLDER / name / f"{word}.wav", partial(speak_digit, VOICES[name], str(digit))


if __name__ == "__main__":
    for path, render in tqdm([each for each in wanted() if not each[0].exists()]):
        save(render(), path)
