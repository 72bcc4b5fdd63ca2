"""Whisper as an open recogniser: it writes whatever it hears, and is never told what to expect."""

import codecs
import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import tiktoken
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from speech.audio import Floats, Samples
from speech.neural.dictation import LANGUAGES, MARKS, Dictation, plain
from speech.neural.whisper import open_whisper, whisper_bands, whisper_levels
from speech.word_model import OPEN_VOCABULARY, OPEN_WEIGHTS, OpenModel

_END, _START, _FIRST_LANGUAGE, _TRANSCRIBE, _EARLIER, _NO_TIMES = 50257, 50258, 50259, 50359, 50361, 50363
_PIECES = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[$€£%]|\S"  # no token runs over two of these

_ALL_FRAMES = 1500  # 30 s, which Whisper always had in training
_TAIL = 25  # frames of silence after the speech
_PADDING = 32  # frames that stand for the rest of the 30 s: with none, Whisper repeats itself
_HIDDEN = -1e4

State = dict[str, Floats]


class OpenWord(NamedTuple):
    printed: str  # with its capitals, and any mark after it
    log_chance: float

    @property
    def text(self) -> str:
        return plain(self.printed)


@dataclass(frozen=True, eq=False)
class Encoding:
    frames: Floats
    bias: Floats  # the log of how many frames each stands for
    dictation: Dictation


class _Writable(NamedTuple):
    """The tokens that a dictation allows, with the end last."""

    tokens: NDArray[np.intp]
    is_mark: NDArray[np.bool_]
    ends_word: NDArray[np.bool_]


class OpenRecogniser:
    name = OPEN_WEIGHTS.repository

    def __init__(self, model: OpenModel) -> None:
        self._encoder, self._memory, self._decoder = open_whisper(
            OPEN_WEIGHTS, model.folder / OPEN_WEIGHTS.name, model.cache_dir, "encoder", "memory", "decoder"
        )
        OPEN_VOCABULARY.require(path := model.folder / OPEN_VOCABULARY.name)
        self._spellings = _spellings(json.loads(path.read_bytes()))
        ranks = {spelt: token for token, spelt in self._spellings.items()}
        self._tokeniser = tiktoken.Encoding(
            self.name, pat_str=_PIECES, mergeable_ranks=ranks, special_tokens={}
        )
        self._writable = cache(self._allowed)
        self._prompted = lru_cache(maxsize=1)(self._prompt)  # it is large, and quick to make again

    def encode(self, samples: Samples, dictation: Dictation) -> Encoding:
        """Up to 28 s of speech."""
        self._prompted.cache_clear()
        bands = whisper_bands(samples)
        count = len(bands) // 2 + _TAIL
        places = np.r_[:count, np.linspace(count, _ALL_FRAMES - 1, _PADDING, dtype=int)]
        bias = np.repeat(np.log([1, (_ALL_FRAMES - count) / _PADDING], dtype=np.float32), [count, _PADDING])
        levels = whisper_levels(bands, bands.max(), 2 * len(places))
        [frames] = self._encoder.run(["encoding"], {"bands": levels, "places": places, "frame_bias": bias})
        return Encoding(frames, bias, dictation)

    def transcribe(self, encoding: Encoding) -> list[OpenWord]:
        tokens = self._writable(encoding.dictation).tokens
        spelt, log_chances = [], []
        token, state = _NO_TIMES, self._prompted(encoding)
        for step in range(len(encoding.frames) // encoding.dictation.frames_per_token):
            logits, state = self._decode([token], state)
            chances = log_softmax(logits[0, tokens])
            best = chances[: None if step else -1].argmax()  # there is speech, so it may not end at once
            if (token := tokens[best]) == _END:
                break
            spelt.append(self._spellings[token])
            log_chances.append(chances[best])
        return _words(spelt, log_chances, encoding.dictation)

    def score(self, encoding: Encoding, printed: list[str], wanted: list[int]) -> list[float]:
        """The log chance of each wanted word, given the sound and the words before it."""
        tokens, is_mark, ends_word = self._writable(encoding.dictation)
        spelt = [
            self._tokeniser.encode(encoding.dictation.space + word) for word in printed[: max(wanted) + 1]
        ]
        starts = np.cumsum([0, *map(len, spelt)])
        logits, _ = self._decode([_NO_TIMES, *chain(*spelt)], self._prompted(encoding))
        scores = []
        for index in wanted:
            chances = softmax(logits[starts[index] : starts[index + 1] + 1, tokens].astype(float), axis=1)
            rows, after = chances[:-1], chances[-1]
            # Whisper may have wanted a comma first, which says nothing against the word.
            letters = rows[range(len(rows)), np.searchsorted(tokens, spelt[index])] / (rows @ ~is_mark)
            scores.append(float(np.log(letters).sum() + np.log(after @ ends_word)))
        return scores

    def _allowed(self, dictation: Dictation) -> _Writable:
        texts = {token: spelt.decode(errors="replace") for token, spelt in sorted(self._spellings.items())}
        allowed = {
            n: text for n, text in texts.items() if text in set(MARKS) or re.fullmatch(dictation.tokens, text)
        }
        return _Writable(
            np.array([*allowed, _END]),
            np.array([text in MARKS for text in allowed.values()] + [False]),
            np.array([text[0] in MARKS + " " or not dictation.space for text in allowed.values()] + [True]),
        )

    def _prompt(self, encoding: Encoding) -> State:
        names = [output.name for output in self._memory.get_outputs()]
        sound = dict(zip(names, self._memory.run(None, {"encoding": encoding.frames}), strict=True))
        past = {
            name.replace("sound", "past"): memory[:, :, :0] if name.endswith("keys") else memory[:, :0]
            for name, memory in sound.items()
        }
        style = self._tokeniser.encode(encoding.dictation.style)
        prompt = [_EARLIER, *style] if style else []
        prompt += [
            _START,
            _FIRST_LANGUAGE + LANGUAGES.split().index(encoding.dictation.language),
            _TRANSCRIBE,
        ]
        return self._decode(prompt, sound | past | {"frame_bias": encoding.bias})[1]

    def _decode(self, tokens: list[int], state: State) -> tuple[Floats, State]:
        """The logits of what follows each token, and the state after the last."""
        names = [name for name in state if name.startswith("past")]
        done = state[names[0]].shape[2]
        mask = np.triu(np.full((len(tokens), done + len(tokens)), _HIDDEN, np.float32), done + 1)
        step = {"tokens": np.array(tokens), "places": done + np.arange(len(tokens)), "mask": mask}
        logits, *past = self._decoder.run(None, state | step)
        return logits, state | dict(zip(names, past, strict=True))


def _spellings(vocabulary: dict[str, int]) -> dict[int, bytes]:
    """The file writes each byte as a printable character: as itself, or else as the next one from 256."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    bytes_of = {256 + place: byte for place, byte in enumerate(others)}
    return {
        n: text.translate(bytes_of).encode("latin-1") for text, n in vocabulary.items() if text and n < _END
    }


def _words(spelt: list[bytes], chances: list[float], dictation: Dictation) -> list[OpenWord]:
    """Each word's chance is that of the tokens which it lies in."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    pieces = [decoder.decode(each) for each in spelt]
    text, ends = "".join(pieces), np.cumsum([len(piece) for piece in pieces])
    words = []
    for word in dictation.find(text):
        first, last = np.searchsorted(ends, [word.start() + 1, word.end()])
        mark = text[word.end() : word.end() + 1]
        words.append(OpenWord(word[0] + mark * (mark in ".,?!"), sum(chances[first : last + 1])))
    return [word for word in words if word.text]


@cache
def open_recogniser(model: OpenModel) -> OpenRecogniser:
    return OpenRecogniser(model)
