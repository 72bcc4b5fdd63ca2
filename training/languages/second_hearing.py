"""Fits the second hearing's classifiers for every language but English: about five minutes of one core.

It hears synthetic Spanish, and the Italian and Russian prompts of Debian's `asterisk-core-sounds` packages.
"""

import gzip
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly
from tqdm import tqdm

import languages
from compliance.second_hearing.transcription import transcribe
from speech import audio
from speech.asr.rescoring import FILE
from speech.corpus import Corpus
from speech.lines import simulate_line
from speech.word_model import OpenModel, WordModel
from training.words.second_hearing import Trial, gather, learn, trials

_EACH = 64  # recordings in each language
_SHORTEST, _LONGEST = 6, 16  # words

Reading = tuple[str, Path]  # its text and its sound


def build(spanish: Corpus, share: Path, word_model: WordModel, open_model: OpenModel) -> None:
    """`share` is where Debian's packages put their files: /usr/share."""
    learn("borrowed phones", gather(all_trials(spanish, share, word_model, open_model)))


def all_trials(spanish: Corpus, share: Path, word_model: WordModel, open_model: OpenModel) -> Iterator[Trial]:
    rng = np.random.default_rng(0)
    synthetic = [(row["text"], spanish.folder / row["path"]) for row in spanish.recordings.values()]
    for code, readings in (("es", synthetic), *((code, list(prompts(share, code))) for code in ("it", "ru"))):
        known = languages.vocabulary_of(code)
        assert known
        vocabulary = replace(known, rescorer=FILE)  # the Spanish one has learnt these very recordings
        fitting = [each for each in dict(readings).items() if _SHORTEST <= len(each[0].split()) <= _LONGEST]
        others = [word for text, _ in fitting for word in vocabulary.split(text) if word.isalpha()]
        for index in tqdm(rng.permutation(len(fitting))[:_EACH], f"Hearing {code}"):
            text, path = fitting[index]
            heard = transcribe(_roughened(audio.load(path), rng), vocabulary, open_model, word_model)
            yield from trials(text, others, heard, rng)


def prompts(share: Path, code: str) -> Iterator[Reading]:
    [sounds] = (share / "asterisk" / "sounds").glob(f"{code}_*")
    texts = share / "doc" / f"asterisk-core-sounds-{code}" / f"core-sounds-{code}.txt.gz"
    for name, text in re.findall(
        r"(?m)^([\w/-]+): *([^\[(<*#\n]+)$", gzip.decompress(texts.read_bytes()).decode()
    ):
        if (path := sounds / f"{name}.wav").is_file():
            yield text, path


def _roughened(samples: audio.Samples, rng: np.random.Generator) -> audio.Samples:
    """Studio speech is seldom misheard, so it is made quicker or slower, and goes through two lines."""
    sound = resample_poly(samples / np.abs(samples).max() * 20_000, rng.integers(16, 23), 20).astype(np.int16)
    padded = np.concatenate([audio.silence(0.3), sound, audio.silence(0.3)])
    return simulate_line(simulate_line(padded, rng), rng)
