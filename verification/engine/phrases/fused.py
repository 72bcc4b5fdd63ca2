"""The default methods: word HMMs for what was said and how, and the speaker model for who said it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from speech.audio import Floats
from speech.word_hmms import Models
from verification.engine.method import unit
from verification.engine.neural import Neural
from verification.engine.phrases.matching import (
    HMMS,
    Scores,
    expected_frames,
    follow_words,
    learn_word,
    likeness,
)
from verification.engine.phrases.method import PASSPHRASE, Model, PhraseMethod, Said, Statistics
from verification.engine.phrases.sounds import TIMBRE, sounds, without_pauses, wording
from verification.engine.phrases.turn import Turn

_OUTLINE = 8  # stretches of a phrase in its key


@dataclass(frozen=True, eq=False)
class _Fused(PhraseMethod):
    timbre_projection: Floats
    neural: Neural | None

    def prepare(self) -> None:
        if self.neural:
            self.neural.prepare()

    def measure(self, turn: Turn) -> dict[str, Floats]:
        statistics = {"frames": sounds(turn, self.timbre_projection)}
        if self.neural:
            # On two seconds, the speaker model errs in one way with the pauses and in another without.
            views = [self.neural.speaker_model.embed(turn.speech(margin)) for margin in (2, 22)]
            statistics["speaker"] = self.neural.refine(unit(np.sum(views, axis=0)))
        return statistics

    def strangers(self, model: Model, others: Sequence[Model]) -> list[Scores]:
        if not self.neural:
            return []
        speaker = _speaker(model)
        return [{"speaker": float((other.voice["takes"] @ speaker).mean())} for other in others]

    def _model(self, words: Models, takes: Sequence[Said]) -> Model:
        return Model(
            words, {"takes": np.array([take["speaker"] for _, take in takes])} if self.neural else {}
        )

    def _voice_scores(self, model: Model, expected: Floats, statistics: Statistics) -> Scores:
        scores = {"timbre": likeness(expected[:, :TIMBRE], statistics["frames"][:, :TIMBRE])}
        if self.neural:
            scores["speaker"] = float(_speaker(model) @ statistics["speaker"])
        return scores


class FusedPrompted(_Fused):
    def learn_prompt(self, takes: Sequence[Statistics]) -> Floats:
        return prompt_states([take["frames"] for take in takes])

    def enrol(self, takes: Sequence[Said], prompts: Models) -> Model:
        return self._model(HMMS.adapt(prompts, [(words, take["frames"]) for words, take in takes]), takes)

    def compare(self, models: Sequence[Model], said: Said, prompts: Models) -> list[Scores]:
        words, statistics = said
        followed = [follow_words(model.words, words, statistics["frames"]) for model in models]
        return [
            scores | self._voice_scores(model, expected, statistics)
            for model, (expected, scores) in zip(models, followed, strict=True)
        ]


class FusedPassphrase(_Fused):
    def enrol(self, takes: Sequence[Said], prompts: Models) -> Model:
        return self._model({PASSPHRASE[0]: learn_word([take["frames"] for _, take in takes])}, takes)

    def compare(self, models: Sequence[Model], said: Said, prompts: Models) -> list[Scores]:
        statistics = {**said[1], "frames": without_pauses(said[1]["frames"])}
        frames = statistics["frames"]
        followed = expected_frames([model.words[PASSPHRASE[0]] for model in models], frames)
        return [
            {"fit": likeness(expected, frames)} | self._voice_scores(model, expected, statistics)
            for model, expected in zip(models, followed, strict=True)
        ]

    def model_key(self, model: Model) -> Floats:
        return self._key(model.words[PASSPHRASE[0]], _speaker(model) if self.neural else None)

    def turn_key(self, statistics: Statistics) -> Floats:
        return self._key(without_pauses(statistics["frames"]), statistics.get("speaker"))

    @staticmethod
    def _key(frames: Floats, speaker: Floats | None) -> Floats:
        """Overlapping stretches, so that a change of pace moves the outline only a little."""
        apart = np.linspace(0, _OUTLINE - 1, len(frames)) - np.arange(_OUTLINE)[:, None]
        outline = unit((np.exp(-(apart**2)) @ wording(frames)).ravel())
        return (outline if speaker is None else np.concatenate([outline, speaker])).astype(np.float32)


def prompt_states(takes: Sequence[Floats]) -> Floats:
    states = learn_word(takes)
    states[:, :TIMBRE] = 0  # so that nobody's model takes after the prompts' voices
    return states


def _speaker(model: Model) -> Floats:
    return unit(model.voice["takes"].sum(axis=0))
