"""One language's recordings: the dialogue's prompts, and a vocabulary in a few voices."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from speech.audio import Floats, Samples, silence
from telephony.prompts import SCRIPT, Clip, Prompt, Recorded, sound_of
from verification.engine.text_dependent.utterance_verification import learn_vocabulary

_PAUSE = 0.15  # seconds before each word


@dataclass(frozen=True, eq=False)
class Pack:
    language: str
    vocabulary: Mapping[str, Sequence[Samples]]  # each word in every voice; callers hear the first
    prompts: Mapping[Prompt, Samples] = field(default_factory=dict)  # an operator's
    captions: Mapping[Prompt, str] = field(default_factory=dict)  # what the prompts say, where that is known
    sayable: frozenset[str] = frozenset()  # the digits and term words, which only Sayso's own packs have
    # Sayso's own audio in the language. What is in neither this nor `prompts` is played in English.
    own_voice: Mapping[Prompt | str, Recorded] = field(default_factory=dict)

    @cached_property
    def models(self) -> dict[str, Floats]:
        """Learnt on first use, in a fraction of a second, so that they always suit today's engine."""
        return learn_vocabulary(self.vocabulary)

    def say(self, words: Sequence[str]) -> tuple[Recorded, ...]:
        return tuple(
            Recorded(word, np.concatenate([silence(_PAUSE), self.vocabulary[word][0]])) for word in words
        )

    def spoken(self, clips: Sequence[Clip]) -> tuple[Clip, ...]:
        """The clips in this language."""
        return tuple(self._in_language(clip) if isinstance(clip, Prompt | str) else clip for clip in clips)

    def _in_language(self, clip: Prompt | str) -> Clip:
        """Nobody has checked what an operator's prompt says, so the record names it by its English text."""
        if isinstance(clip, Prompt) and clip in self.prompts:
            return Recorded(
                f"[{self.language}] {SCRIPT[clip]}", self.prompts[clip], self.captions.get(clip, "")
            )
        return self.own_voice.get(clip, clip)

    @property
    def offer(self) -> Recorded:
        """How to choose this language, for a call that is in another."""
        prompt = Prompt.OFFER_LANGUAGE
        return self.own_voice.get(prompt) or Recorded(prompt.value, sound_of(prompt))

    def to_bytes(self) -> bytes:
        sounds = {f"prompt {prompt.name}": sound for prompt, sound in self.prompts.items()}
        for number, voices in enumerate(self.vocabulary.values()):
            sounds |= {f"word {number} {voice}": sound for voice, sound in enumerate(voices)}
        texts = {f"caption {prompt.name}": text for prompt, text in self.captions.items()}
        np.savez(file := io.BytesIO(), allow_pickle=False, words=list(self.vocabulary), **sounds, **texts)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, language: str, data: bytes) -> "Pack":
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            prompts = {prompt: file[name] for prompt in Prompt if (name := f"prompt {prompt.name}") in file}
            captions = {
                each: file[name].item() for each in Prompt if (name := f"caption {each.name}") in file
            }
            vocabulary = {
                word: [file[name] for name in file if name.startswith(f"word {number} ")]
                for number, word in enumerate(file["words"].tolist())
            }
        return cls(language, vocabulary, prompts, captions)
