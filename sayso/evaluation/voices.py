"""Runs the voice check over a corpus's trials, as a worker would run it over signatures."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from typing import TextIO

from tqdm import tqdm

from compliance.engine.statement import StatementError
from speech.audio import Samples
from speech.corpus import Corpus, CorpusError, Row
from speech.transcript import Transcript
from speech.word_model import WordModel
from verification.engine.analysis import Analysis
from verification.engine.engine import Engine

MAX_OTHERS = 200  # as many other signers as a worker learns a threshold from

Heard = tuple[str, str]  # a recording, and the text that it is judged against


@dataclass(frozen=True)
class ScoredTrial:
    trial: Row
    score: float
    outcome: str


@dataclass(frozen=True)
class AnalysedCorpus:
    references: dict[str, list[Analysis]]  # by model
    tests: list[tuple[Row, Analysis]]  # by trial


def analyse_corpus(corpus: Corpus, engine: Engine, word_model: WordModel | None) -> AnalysedCorpus:
    """Decode each file once, and analyse it once for each text that it is judged against."""
    enrolments = corpus.table("enrolments", "model", "recording")
    trials = corpus.table("trials", "model", "recording", "text")
    check_names(corpus, enrolments, trials)

    def heard(recording: str, text: str) -> Heard:
        if engine.needs_transcript and not text.strip():
            raise CorpusError(f"This method needs the text of {recording}, and the corpus gives none.")
        return recording, text if engine.needs_transcript else ""

    enrolled = [
        heard(row["recording"], corpus.recordings[row["recording"]].get("text", "")) for row in enrolments
    ]
    tested = [heard(row["recording"], row["text"]) for row in trials]
    analyses = _analyse_once(corpus, engine, word_model, [*enrolled, *tested])
    references = defaultdict(list)
    for row, key in zip(enrolments, enrolled, strict=True):
        references[row["model"]].append(analyses[key])
    return AnalysedCorpus(
        dict(references), [(row, analyses[key]) for row, key in zip(trials, tested, strict=True)]
    )


def check_names(corpus: Corpus, enrolments: list[Row], trials: list[Row]) -> None:
    """Find mistakes in the tables before minutes are spent on audio."""
    models = {row["model"] for row in enrolments}
    for table, rows in (("enrolments", enrolments), ("trials", trials)):
        for line, row in enumerate(rows, start=2):
            if row["recording"] not in corpus.recordings:
                raise CorpusError(f"Line {line} of {table}.csv: recordings.csv lacks “{row['recording']}”.")
            if row["model"] not in models:
                raise CorpusError(f"Line {line} of {table}.csv: enrolments.csv lacks “{row['model']}”.")


def _analyse_once(
    corpus: Corpus, engine: Engine, word_model: WordModel | None, wanted: list[Heard]
) -> dict[Heard, Analysis]:
    texts: dict[str, set[str]] = defaultdict(set)
    for recording, text in wanted:
        texts[recording].add(text)
    analyses = {}
    for recording in tqdm(texts, desc="Recordings"):
        samples = corpus.samples(recording)
        for text in texts[recording]:
            try:
                transcript = transcribe(samples, text, word_model) if engine.needs_transcript else None
            except StatementError as error:
                raise CorpusError(f"The text of {recording}: {error}") from error
            analyses[recording, text] = engine.analyse(samples, transcript)
    return analyses


def transcribe(samples: Samples, text: str, word_model: WordModel | None = None) -> Transcript:
    """What a call's recogniser would hear, given the text in spoken form."""
    # Methods that need no transcript should not pay for loading the recogniser.
    from compliance.engine.listening import judge, listen_for_statement
    from compliance.statements import parse_spoken

    if not (statement := parse_spoken(text)).parts:
        raise StatementError("it has no words.")
    return judge(listen_for_statement(statement, word_model=word_model), samples).transcript


def score_trials(analysed: AnalysedCorpus, engine: Engine) -> list[ScoredTrial]:
    """Each trial alone. The other models set a model's threshold, and no test is scored against them."""
    firsts = {model: analyses[0] for model, analyses in analysed.references.items()}
    voiceprints = {}
    for model, analyses in tqdm(analysed.references.items(), desc="Voiceprints"):
        others = [reference for other, reference in firsts.items() if other != model]
        voiceprints[model] = engine.enrol(analyses, others[-MAX_OTHERS:])
    scored = []
    for trial, analysis in tqdm(analysed.tests, desc="Trials"):
        decision = engine.check(voiceprints[trial["model"]], analysis)
        scored.append(ScoredTrial(trial, decision.score, decision.outcome))
    return scored


def write_scores(scored: list[ScoredTrial], file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(["model", "recording", "text", "score", "outcome"])
    for item in scored:
        trial = item.trial
        writer.writerow(
            [trial["model"], trial["recording"], trial["text"], f"{item.score:.6f}", item.outcome]
        )
