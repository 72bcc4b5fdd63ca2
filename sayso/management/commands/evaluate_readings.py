from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sayso.evaluation.readings import judge_readings, report, write_verdicts
from speech.corpus import Corpus, CorpusError


class Command(BaseCommand):
    help = "Run the word check on every reading of a corpus."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", type=Path, help="a folder with recordings.csv and readings.csv")
        parser.add_argument("--verdicts", type=Path, required=True, help="the CSV file to write")

    def handle(self, *, corpus: Path, verdicts: Path, **options: Any) -> None:
        if not verdicts.parent.is_dir():
            raise CommandError(f"Cannot write {verdicts}: there is no folder {verdicts.parent}.")
        try:
            judged = judge_readings(readings := Corpus(corpus))
            with verdicts.open("w", encoding="utf-8", newline="") as file:
                write_verdicts(judged, file)
        except (CorpusError, OSError) as error:
            raise CommandError(error) from error
        for line in report(readings, judged):
            self.stdout.write(line)
