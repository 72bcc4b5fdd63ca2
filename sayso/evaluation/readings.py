"""Checks the words of a corpus's readings, and reports how often each kind is accepted, and stands."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

from scipy.stats import binomtest
from tqdm import tqdm

import languages
from compliance.engine.statement import Statement, StatementError
from compliance.statements import parse_spoken
from sayso.evaluation.word_checks import UNCHECKED, WordCheckResult, WordChecks
from speech.corpus import Corpus, CorpusError, Row

Statements = list[tuple[Row, Statement | None]]  # None in a language whose words are never heard
Judged = list[tuple[Row, WordCheckResult]]


def read_statements(corpus: Corpus) -> Statements:
    readings = corpus.table("readings", "recording", "statement")
    return [(reading, _statement(reading, line)) for line, reading in enumerate(readings, start=2)]


def judge_readings(corpus: Corpus, statements: Statements, checks: WordChecks) -> Judged:
    """Each reading alone. Those of one recording are taken together, so that it is transcribed once."""
    samples, outcomes = lru_cache(maxsize=1)(corpus.samples), {}
    by_recording = sorted(enumerate(statements), key=lambda item: item[1][0]["recording"])
    for line, (reading, statement) in tqdm(by_recording, desc="Readings"):
        sound = samples(reading["recording"])
        outcomes[line] = checks(statement, sound) if statement else WordCheckResult(UNCHECKED, stands=False)
    return [(reading, outcomes[line]) for line, (reading, _) in enumerate(statements)]


def _statement(reading: Row, line: int) -> Statement | None:
    if not (vocabulary := languages.vocabulary_of(reading.get("language", "").strip() or "en")):
        return None
    try:
        statement = parse_spoken(reading["statement"], vocabulary)
    except StatementError as error:
        raise CorpusError(f"Line {line} of readings.csv: {error}") from error
    if not statement.parts:
        raise CorpusError(f"Line {line} of readings.csv: the statement has no words.")
    return statement


def write_verdicts(judged: Judged, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(["recording", "statement", "verdict", "stands"])
    for reading, outcome in judged:
        verdict = "accept" if outcome.verdict.accepted else "reprompt"
        writer.writerow([reading["recording"], reading["statement"], verdict, str(outcome.stands).lower()])


def report(corpus: Corpus, judged: Judged) -> Iterator[str]:
    """Lines of a table by kind and source, with the languages that no call checks taken together too."""
    groups: dict[tuple[str, str, str], list[WordCheckResult]] = defaultdict(list)
    for reading, outcome in judged:
        kind, expected = reading.get("kind", ""), reading.get("expected", "")
        if kind or expected:
            unchecked = "after call only" * (outcome.verdict is UNCHECKED)
            for source in {"", corpus.recordings[reading["recording"]].get("source", ""), unchecked}:
                groups[expected, kind, source].append(outcome)
    if groups:
        yield f"{'Kind':<18}{'Expected':<10}Readings  Accepted %   95 % interval     Stand %   95 % interval"
    for (expected, kind, source), outcomes in sorted(groups.items()):
        name = f"  {source}" if source else kind or "all"
        accepted = _share([outcome.verdict.accepted for outcome in outcomes])
        yield f"{name:<18}{expected:<10}{len(outcomes):>8}{accepted}{_share([o.stands for o in outcomes])}"


def _share(results: list[bool]) -> str:
    result = binomtest(sum(results), len(results))
    low, high = result.proportion_ci(method="wilson")
    return f"{100 * result.statistic:>12.1f}" + f"{100 * low:.1f} to {100 * high:.1f}".rjust(16)
