"""Hits and false alarms of the fraud checks: `python -m benchmarks.fraud CORPORA [SPEAKER_MODEL]`."""

import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from sayso.model_downloads import fetch_word_model
from speech.corpus import Corpus
from training.transcribed import Recording, read_recordings
from verification.engine.analysis import Analysis
from verification.engine.engine import Engine
from verification.engine.fraud.search import VoiceList, check_other_signers, check_watchlist, voice_vector
from verification.engine.fraud.second_voice import check_answer, check_digits, check_reading
from verification.engine.methods.base import unit
from verification.engine.registry import load_engine
from verification.engine.utterance import Utterance

Cases = Iterator[tuple[str, Iterable[object]]]  # a kind of case, and whether each was flagged
RNG = np.random.default_rng(0)


def second_voice_cases(
    recordings: list[Recording], engine: Engine, analyses: dict[Recording, Analysis]
) -> Cases:
    strangers = {r: RNG.choice(np.array([*filter(r.resembles, recordings)])) for r in recordings}

    def taken_over(first: Recording) -> object:
        """One reads the first 30 to 70 % of their words, and a stranger the rest of theirs."""
        second, share = strangers[first], RNG.uniform(0.3, 0.7)
        end, start = (round(share * len(each.transcript.words)) for each in (first, second))
        return check_reading(engine, *first.words(0, end).followed_by(second.words(start)).speech)

    def digits(reading: Recording, source: Recording) -> object:
        return check_digits(engine, analyses[reading], *source.few_words(RNG).speech)

    def own_last_words(recording: Recording) -> object:
        return check_digits(
            engine, engine.analyse(*recording.words(0, -4).speech), *recording.words(-4).speech
        )

    yield "Second voice in the reading", map(taken_over, recordings)
    yield "Honest: one voice", (check_reading(engine, *r.speech) for r in recordings)
    yield "Second voice for the digits", (digits(r, strangers[r]) for r in recordings)
    yield "Honest: the call's own last four words", map(own_last_words, recordings)
    pairs = ((a, b) for a, b in combinations(recordings, 2) if a.is_another_of(b))
    yield "Honest: words from another of their calls", (digits(*pair) for pair in pairs)


def answer_cases(recordings: list[Recording], engine: Engine) -> Cases:
    """People say separate words in these. An answer is set against three more of a speaker's recordings."""

    def answered(words: int, by: Recording, caller: Recording) -> object:
        others = [each for each in recordings if each.speaker == caller.speaker and each is not by][:3]
        rest = Utterance.joined([Utterance.of(*each.speech) for each in others])
        return check_answer(engine, Utterance.of_words(*by.words(0, words).speech), rest, 1)

    answers = RNG.choice(np.array(recordings), 100, replace=False)
    for words, name in ((1, "one word"), (3, "three words")):
        strangers = (RNG.choice(np.array([*filter(each.resembles, recordings)])) for each in answers)
        yield (
            f"Second voice for {name}",
            (answered(words, *pair) for pair in zip(answers, strangers, strict=True)),
        )
        yield "Honest", (answered(words, each, each) for each in answers)


def search_cases(engine: Engine, analyses: dict[Recording, Analysis]) -> Cases:
    vectors = {
        r: vector
        for r, analysis in analyses.items()
        if (vector := voice_vector(engine, analysis)) is not None
    }
    firsts = {recording.speaker: recording for recording in reversed(vectors)}
    later = [recording for recording in vectors if firsts[recording.speaker] is not recording]
    listed = np.array([vectors[recording] for recording in firsts.values()])
    # Invented voices, drawn with the real ones' mean and covariance, make up the long lists. They are
    # blends of the listed recordings, so those recordings cannot serve as callers.
    sizes = (len(listed), 1000, 100_000) if engine.uses_speaker_model else (len(listed), 1000)
    mixing = RNG.standard_normal((sizes[-1], len(listed)), np.float32) / len(listed) ** 0.5
    invented = unit(listed.mean(axis=0) + mixing @ (listed - listed.mean(axis=0)))
    for size in sizes:
        keys = [*firsts, *map(str, range(size - len(listed)))]
        voices = VoiceList(keys, np.vstack([listed, invented[: size - len(listed)]]))
        found = [check_other_signers(engine, analyses[r], voices, "") for r in later]
        yield (
            f"Another signer's voice, among {size:,}",
            [f and r.speaker in f.matches for r, f in zip(later, found, strict=True)],
        )
        started = time.process_time()
        honest = [check_other_signers(engine, analyses[r], voices, r.speaker) for r in later]
        yield f"Honest ({1000 * (time.process_time() - started) / len(honest):.1f} ms a search)", honest

    def among_the_like(recording: Recording) -> object:
        like = [other for other in firsts.values() if recording.resembles(other)]
        voices = VoiceList([other.speaker for other in like], np.array([vectors[other] for other in like]))
        return check_other_signers(engine, analyses[recording], voices, "")

    yield "Honest, among only their gender and accent", map(among_the_like, vectors)

    def on_watchlist(recording: Recording, *, guilty: bool) -> object:
        names = [name for name, first in firsts.items() if recording.resembles(first)][:9] + [
            recording.speaker
        ] * guilty
        others = [analyses[first] for name, first in firsts.items() if name != recording.speaker]
        watchlist = VoiceList(names, np.array([vectors[firsts[name]] for name in names]))
        return check_watchlist(engine, analyses[recording], watchlist, others)

    yield "On a watchlist with nine like voices", (on_watchlist(r, guilty=True) for r in later)
    yield "Honest", (on_watchlist(r, guilty=False) for r in vectors)


def show(cases: Cases) -> None:
    for name, results in cases:
        flags = [bool(result) for result in results]
        print(
            f"{name:<46}{sum(flags):>5} of {len(flags):<5}{sum(flags) / max(len(flags), 1):>8.1%}", flush=True
        )


def main(corpora: Path, speaker_model: Path | None = None) -> None:
    recordings = read_recordings(Corpus(corpora / "statement"), fetch_word_model())
    with tempfile.TemporaryDirectory() as cache:
        engine = load_engine("default", speaker_model, Path(cache))
        analyses = {r: engine.analyse(r.samples, r.transcript) for r in recordings}
        show(second_voice_cases(recordings, engine, analyses))
        show(answer_cases(read_recordings(Corpus(corpora / "prompted-english")), engine))
        show(search_cases(engine, analyses))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(Path, sys.argv[1:3]))
