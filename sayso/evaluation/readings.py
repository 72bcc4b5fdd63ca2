"""Runs the word check over a corpus's readings, and reports how often each kind is accepted."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TextIO

from scipy.stats import binomtest
from tqdm import tqdm

from compliance.engine.listening import judge, listen_for_statement
from compliance.engine.statement import Statement, StatementError
from compliance.engine.verdict import Verdict
from compliance.statements import parse_spoken
from speech.corpus import Corpus, CorpusError, Row
from speech.word_model import WordModel


@dataclass(frozen=True)
class JudgedReading:
    reading: Row
    verdict: Verdict

    @property
    def outcome(self) -> str:
        return "accept" if self.verdict.accepted else "reprompt"


def read_statements(corpus: Corpus) -> list[tuple[Row, Statement]]:
    readings = corpus.table("readings", "recording", "statement")
    return [(reading, _statement(reading, line)) for line, reading in enumerate(readings, start=2)]


def judge_readings(
    corpus: Corpus, statements: list[tuple[Row, Statement]], word_model: WordModel | None
) -> list[JudgedReading]:
    """Each reading alone, in the chunks of a call, and cut off wherever a call would end the turn."""
    listen = partial(listen_for_statement, word_model=word_model)
    samples = lru_cache(maxsize=1)(corpus.samples)
    return [
        JudgedReading(reading, judge(listen(statement), samples(reading["recording"])))
        for reading, statement in tqdm(statements, desc="Readings")
    ]


def _statement(reading: Row, line: int) -> Statement:
    try:
        statement = parse_spoken(reading["statement"])
    except StatementError as error:
        raise CorpusError(f"Line {line} of readings.csv: {error}") from error
    if not statement.parts:
        raise CorpusError(f"Line {line} of readings.csv: the statement has no words.")
    return statement


def write_verdicts(judged: list[JudgedReading], file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(["recording", "statement", "verdict"])
    writer.writerows((item.reading["recording"], item.reading["statement"], item.outcome) for item in judged)


def report(corpus: Corpus, judged: list[JudgedReading]) -> Iterator[str]:
    """Lines of a table by kind and source. A corpus without labels has none."""
    groups: dict[tuple[str, str, str], list[Verdict]] = defaultdict(list)
    for item in judged:
        kind, expected = item.reading.get("kind", ""), item.reading.get("expected", "")
        if kind or expected:
            for source in {"", corpus.recordings[item.reading["recording"]].get("source", "")}:
                groups[expected, kind, source].append(item.verdict)
    if groups:
        yield f"{'Kind':<18}{'Expected':<10}Readings  Accepted %   95 % interval  For review %"
    for (expected, kind, source), verdicts in sorted(groups.items()):
        result = binomtest(sum(verdict.accepted for verdict in verdicts), len(verdicts))
        doubted = sum(verdict.accepted and verdict.may_have_objected for verdict in verdicts) / len(verdicts)
        low, high = result.proportion_ci(method="wilson")
        name = f"  {source}" if source else kind or "all"
        figures = f"{len(verdicts):>8}{100 * result.statistic:>12.1f}"
        interval = f"{100 * low:.1f} to {100 * high:.1f}"
        yield f"{name:<18}{expected:<10}{figures}{interval:>16}{100 * doubted:>14.1f}"
