"""Learn the fraud checks' thresholds: `python -m training.fraud TRAIN_CORPUS SPEAKER_MODEL`.

They depend on the voice methods' back ends, so this runs after those are built.
"""

import json
import sys
import tempfile
from dataclasses import asdict, replace
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
from tqdm import tqdm

from speech.corpus import Corpus
from speech.lines import simulate_line
from training.transcribed import Recording, read_recordings
from verification.engine.engine import Engine
from verification.engine.fraud import thresholds
from verification.engine.fraud.replay import Query
from verification.engine.fraud.search import stretched
from verification.engine.fraud.second_voice import (
    LONGEST_ANSWER,
    LONGEST_REST,
    Pair,
    beside_reading,
    beside_rest,
    least_alike,
)
from verification.engine.fraud.thresholds import FALSE_ALARMS, Thresholds, VoiceThresholds
from verification.engine.methods.base import Method
from verification.engine.registry import load_engine
from verification.engine.utterance import Utterance

VOICE_METHODS = ("neural", "mllr")  # those whose statistics are unit vectors, the better first
LINES = 2  # for each recording
# People say digits in another manner than prose, and no speaker in the corpus does both. So the digits'
# threshold is eased by this many standard deviations of an honest likeness: a judgement, not a measurement.
MANNER = 0.75
# Words cut from prose, and set against another recording, are less alike than a call's own answers are.
ANSWERS_BELOW = 0.02


def build(corpus: Corpus, speaker_model: Path) -> None:
    recordings = read_recordings(corpus)
    with tempfile.TemporaryDirectory() as cache:
        engines = {name: load_engine(name, speaker_model, Path(cache)) for name in VOICE_METHODS}
        learnt = Thresholds(
            replay_threshold(recordings),
            {name: voice_thresholds(recordings, engine, name) for name, engine in engines.items()},
        )
    thresholds.FILE.write_text(json.dumps(asdict(learnt), indent=2) + "\n")


def replay_threshold(recordings: list[Recording]) -> float:
    """Midway, by ratio, between the most alike of one speaker's clean recordings and the faintest replays."""
    rng = np.random.default_rng(0)
    clean = {recording: Query.of(recording.samples) for recording in recordings}
    pairs = ((a, b) for a, b in permutations(recordings, 2) if a.speaker == b.speaker)
    honest = [clean[a].likeness(clean[b].fingerprint()) for a, b in pairs]
    replays = []
    for recording in tqdm(recordings, desc="Replays"):
        stored, stolen = (simulate_line(recording.samples, rng) for _ in range(2))
        played = simulate_line(stolen, rng)[rng.integers(800) :]
        replays.append(Query.of(played).likeness(Query.of(stored).fingerprint()))
    return round(float(np.sqrt(max(honest) * np.quantile(replays, 0.02))), 3)


def voice_thresholds(recordings: list[Recording], engine: Engine, name: str) -> VoiceThresholds:
    method, rng = engine.cohorts[name].method, np.random.default_rng(0)
    within, with_digits, strangers = [], [], []
    for _ in range(LINES):
        # One speaker's recordings share a line, as the turns of one call do.
        lines = {recording.speaker: rng.integers(2**32) for recording in recordings}
        heard = [
            replace(each, samples=simulate_line(each.samples, np.random.default_rng(lines[each.speaker])))
            for each in recordings
        ]
        vectors = {}
        for recording in tqdm(heard, desc=f"Voices by {name}"):
            if engine.unfit(reading := engine.analyse(*recording.speech)):
                continue
            vectors[recording] = reading.statistics[name]
            within.append(least_alike(method, Utterance.of(*recording.speech)))
            for turn in 2 * [*filter(recording.is_another_of, heard)]:
                with_digits.append(beside_reading(method, reading, Utterance.of(*turn.few_words(rng).speech)))
        strangers += [vectors[a] @ vectors[b] for a, b in combinations(vectors, 2) if a.resembles(b)]
    # The normal curve is laid through the upper tail, which is all that a search meets.
    middle, far = np.quantile(stretched(np.array(strangers)), [0.5, 0.99865])
    mean, spread = round(float(middle), 4), round(float(far - middle) / 3, 4)
    with_answer = answer_threshold(recordings, method) if name == "neural" else None
    return VoiceThresholds(_lower_edge(within), _lower_edge(with_digits, MANNER), mean, spread, with_answer)


def answer_threshold(recordings: list[Recording], method: Method) -> list[float]:
    """A word or a few, against a few seconds of another of the speaker's recordings, on the same line."""
    rng, pairs = np.random.default_rng(0), []
    for first, second in tqdm(
        [each for each in permutations(recordings, 2) if each[0].is_another_of(each[1])]
    ):
        for line in rng.integers(2**32, size=LINES):
            one, other = (
                replace(each, samples=simulate_line(each.samples, np.random.default_rng(line)))
                for each in (first, second)
            )
            for longest in (0.5, 0.5, LONGEST_ANSWER):
                answer, rest = one.few_words(rng, 0.25, longest), other.few_words(rng, 1.5, LONGEST_REST)
                pairs.append(
                    beside_rest(method, Utterance.of_words(*answer.speech), Utterance.of_words(*rest.speech))
                )
    return _lower_edge(pairs, share=ANSWERS_BELOW)


def _lower_edge(honest: list[Pair | None], easing: float = 0, share: float = FALSE_ALARMS) -> list[float]:
    """The plane over the pairs' conditions below which only this share of their likenesses lie."""
    pairs = [pair for pair in honest if pair]
    conditions, likenesses = np.array([p.conditions for p in pairs]), np.array([p.likeness for p in pairs])
    plane = np.linalg.lstsq(conditions, likenesses)[0]
    residuals = likenesses - conditions @ plane
    plane[0] += np.quantile(residuals, share, method="lower") - easing * residuals.std()
    return plane.round(4).tolist()


if __name__ == "__main__":
    build(Corpus(Path(sys.argv[1])), Path(sys.argv[2]))
