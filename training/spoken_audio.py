"""Render the prompts and the demo's voices with Piper's public-domain voices.

python -m training.spoken_audio renders whatever is missing; delete a file to have it rendered again.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy.signal import resample_poly
from tqdm import tqdm

from compliance.engine.listening import judge, listen_for_digits, listen_for_statement, listen_for_term
from compliance.statements import parse_spoken
from compliance.statements.parsing import read_text
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.demo import cast
from speech import audio
from telephony import prompts
from telephony.carriers.twilio.softphone.scripted import VOICES_FOLDER
from training.term_words import TERM_WORDS

VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
SPEECH_LEVEL = 2600  # RMS, about -22 dB from full scale
PAUSE_SECONDS = 0.25
TAKES = 12


@cache
def load_voice(name: str) -> PiperVoice:
    model, config = (
        hf_hub_download("rhasspy/piper-voices", VOICES[name] + end) for end in (".onnx", ".onnx.json")
    )
    return PiperVoice.load(model, config)


def speak(voice: str, text: str) -> audio.Samples:
    """The text at telephone rate and level, with a pause before each sentence."""
    one_word = " " not in text
    steady = SynthesisConfig(length_scale=1.25 if one_word else 1.05, noise_scale=0.4, noise_w_scale=0.3)
    pieces = []
    for sentence in load_voice(voice).synthesize(text, steady):
        sound = resample_poly(sentence.audio_float_array, audio.RATE, sentence.sample_rate)
        loud = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
        sound = sound[max(0, loud[0] - 2 * audio.CHUNK) : loud[-1] + 2 * audio.CHUNK]
        pieces += [audio.silence(PAUSE_SECONDS), sound * SPEECH_LEVEL / sound.std()]
    return np.concatenate(pieces).clip(-32000, 32000).astype(np.int16)


def speak_word(voice: str, text: str) -> audio.Samples:
    """Piper sometimes garbles a lone word, and differs each time. Keep the first clear take."""
    term, takes = parse_spoken(f"[{text.rstrip('.').lower()}]").term(0), []
    for _ in range(TAKES):
        takes.append(speak(voice, text))
        if judge(listen_for_term(term), np.concatenate([takes[-1], audio.silence(0.5)])).accepted:
            return takes[-1]
    return sorted(takes, key=len)[TAKES // 2]


def speak_digit(voice: str, digit: str) -> audio.Samples:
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
    raise RuntimeError(f"{voice} never said {digit} clearly.")


def save(samples: audio.Samples, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("pcm_mulaw", rate=audio.RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        frame.sample_rate = audio.RATE
        container.mux(stream.encode(frame) + stream.encode(None))


def _aloud(text: str) -> str:
    """Piper would read "$950" as it is written, with the dollar first."""
    return re.sub(r"\$\d+", lambda amount: " ".join(read_text(amount[0], "en-US").words), text)


def wanted() -> Iterator[tuple[Path, str, str]]:
    """Each file, with its voice and its text."""
    for reading in cast.READINGS:
        yield reading.path, reading.voice, _aloud(reading.text)
    for voice in VOICES:
        for word in prompts.VOCABULARY:
            yield prompts.ENGLISH / "vocabulary" / voice / f"{word}.wav", voice, f"{word.capitalize()}."
    for prompt in prompts.Prompt:
        yield prompts.path_of(prompt), prompts.VOICE, prompt.value
    for word in sorted({*TERM_WORDS, *prompts.DIGIT_WORDS}):
        yield prompts.path_of(word), prompts.VOICE, f"{word.rstrip('.').capitalize()}."


if __name__ == "__main__":
    for path, voice, text in tqdm([each for each in wanted() if not each[0].exists()]):
        save((speak if " " in text else speak_word)(voice, text), path)
    for voice in (cast.SIGNER_VOICE, cast.OTHER_VOICE):
        for digit, word in enumerate(prompts.DIGIT_WORDS):
            if not (path := VOICES_FOLDER / voice / f"{word}.wav").exists():
                save(speak_digit(voice, str(digit)), path)
