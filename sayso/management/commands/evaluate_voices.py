from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from threadpoolctl import threadpool_limits

from sayso.evaluation.det_plot import save_det_plot
from sayso.evaluation.jackknife import jackknife_report
from sayso.evaluation.voice_report import det_panels, report
from sayso.evaluation.voices import ScoredTrial, analyse_corpus, score_trials, write_scores
from speech.corpus import Corpus, CorpusError
from verification.engine.methods import METHODS, load_engine
from verification.engine.speaker_model import SpeakerModelError


class Command(BaseCommand):
    help = "Run the voice check on every trial of a corpus."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", type=Path, help="a folder with recordings, enrolments and trials.csv")
        parser.add_argument("--method", default="default", help=f"one of {', '.join(METHODS)}")
        parser.add_argument("--scores", type=Path, required=True, help="the CSV file to write")
        parser.add_argument("--det", type=Path, help="draw DET curves in this .png, .svg or .pdf file")
        parser.add_argument("--jackknife", action="store_true", help="also report the published protocol")

    def handle(self, *, corpus: Path, scores: Path, det: Path | None, **options: Any) -> None:
        for path in filter(None, (scores, det)):
            if not path.parent.is_dir():
                raise CommandError(f"Cannot write {path}: there is no folder {path.parent}.")
        if det and det.suffix not in (".png", ".svg", ".pdf"):
            raise CommandError(f"Cannot draw {det}: its name must end in .png, .svg or .pdf.")
        trials = Corpus(corpus)
        try:
            with threadpool_limits(1):  # the matrices are small, and more threads only burn CPU
                scored, appendix = self._statements(trials, options["method"], options["jackknife"])
            with scores.open("w", encoding="utf-8", newline="") as file:
                write_scores(scored, file)
            self.stdout.write("\n".join([*report(trials, scored), *appendix]))
            if det:
                if not (panels := det_panels(trials, scored)):
                    raise CommandError("The scores are written, but DET curves need labelled trials.")
                save_det_plot(panels, det)
        except (CorpusError, SpeakerModelError, OSError) as error:
            raise CommandError(error) from error

    def _statements(
        self, corpus: Corpus, method: str, jackknife: bool
    ) -> tuple[list[ScoredTrial], list[str]]:
        """The scored trials, and any lines to print after the usual report."""
        if method not in METHODS:
            raise CommandError(f"There is no method named “{method}”. Choose from {', '.join(METHODS)}.")
        engine = load_engine(method, settings.SAYSO_SPEAKER_MODEL, settings.SAYSO_CACHE_DIR)
        engine.prepare()
        self.stdout.write(f"Engine {engine.version}")
        if method == "default" and not engine.uses_speaker_model:
            self.stdout.write(
                "There is no speaker model, so this is MLLR alone. `sayso setup` fetches the model."
            )
        analysed = analyse_corpus(corpus, engine)
        return score_trials(analysed, engine), [
            *jackknife_report(corpus, analysed, engine)
        ] if jackknife else []
