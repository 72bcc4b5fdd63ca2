"""Writes a corpus of Spanish in many synthetic voices: about six minutes of one core.

Each speaker has the rhythm of one of Kokoro's Spanish voices, and a timbre mixed with any of the others.
"""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly
from tqdm import tqdm

from languages.es.vocabulary import VOCABULARY
from speech import audio
from speech.neural.runtime import open_network
from speech.spanish_sounds import phonemes

SENTENCES = Path(__file__).with_name("spanish.txt")

_RATE, _TIMBRE = 24_000, 128  # the first half of a voice's 256 numbers is its timbre
_READINGS = 2  # of each sentence


def texts(rng: np.random.Generator) -> Iterator[str]:
    """Sentences, and then what matters most in a call: numbers, the words with rivals, and short answers."""
    yield from SENTENCES.read_text().splitlines() * _READINGS
    rivals = sorted({word for family in VOCABULARY.competitors.families for word in family})
    yield from (" ".join(words) + "." for words in np.array_split(rng.permutation(rivals), len(rivals) // 6))
    yield from (", ".join(rng.choice(VOCABULARY.digits, 4)) + "." for _ in range(12))
    competitors = VOCABULARY.competitors
    answers = [*competitors.refusals, *competitors.negations, *competitors.courtesies, *["sí", "no"] * 10]
    yield from (f"{answer}." for answer in answers)


def write_corpus(network: Path, symbols: Path, voices: Path, folder: Path) -> None:
    rng, kokoro = np.random.default_rng(0), open_network(network)
    numbers = json.loads(symbols.read_bytes())["model"]["vocab"]
    styles = {
        path.stem: np.fromfile(path, np.float32).reshape(-1, 256) for path in sorted(voices.glob("*.bin"))
    }
    spanish = [name for name in styles if name.startswith("e")]
    folder.mkdir(exist_ok=True)
    with (folder / "recordings.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["recording", "path", "speaker", "source", "text"])
        for number, text in enumerate(tqdm(list(texts(rng)), "Speaking")):
            sounds = _in_ipa(text, seseo=bool(rng.random() < 0.6))
            own, other = rng.choice(spanish), rng.choice(list(styles))
            style = styles[own][len(sounds)].copy()
            style[:_TIMBRE] += rng.uniform(0.3, 0.9) * (styles[other][len(sounds)] - style)[:_TIMBRE]
            inputs = {
                "input_ids": np.array([[0, *(numbers[sound] for sound in sounds), 0]]),
                "style": style[None],
                "speed": rng.uniform(0.85, 1.1, 1).astype(np.float32),
            }
            sound = resample_poly(kokoro.run(None, inputs)[0].ravel(), audio.RATE, _RATE)
            samples = (sound / np.abs(sound).max() * 20_000).astype(np.int16)
            (folder / f"{number}.wav").write_bytes(audio.to_wav(samples))
            table.writerow([number, f"{number}.wav", other, "kokoro", " ".join(VOCABULARY.split(text))])


def _in_ipa(text: str, *, seseo: bool) -> str:
    return re.sub(r"\w+", lambda word: "".join(phonemes(word[0], seseo)), text)
