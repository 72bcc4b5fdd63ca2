"""Start Sayso in a folder of its own, send documents over REST, and place calls in synthetic voices."""

import signal
import sys
import tempfile
from argparse import ArgumentParser
from datetime import UTC, datetime
from pathlib import Path

import django

from sayso.data_folder import data_folder, open_model, speaker_model, word_model
from sayso.model_downloads import fetch_models
from sayso.running.sandbox import enter_sandbox, model_settings
from signatures.storage.private_files import private_folder


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument(
        "--exit", action="store_true", help="stop after the calls; fail unless all went as expected"
    )
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="leave a sealed PDF, its bundle and the seal here"
    )
    parser.add_argument("--no-download", action="store_true", help="do not fetch missing models")
    options = parser.parse_args(arguments)
    if options.output:
        try:
            options.output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            parser.error(f"cannot make the folder {options.output}: {error.strerror}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not options.no_download:
        fetch_models()

    demos = private_folder(data_folder() / "demo")
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now(UTC):%Y-%m-%d-%H%M}-", dir=demos))
    models = model_settings(word_model(), open_model())
    enter_sandbox(folder, SAYSO_SPEAKER_MODEL=str(speaker_model() or ""), **models)
    django.setup()

    from sayso.demo.scenario import run_demo

    sys.exit(not run_demo(stay_up=not options.exit, output=options.output))
