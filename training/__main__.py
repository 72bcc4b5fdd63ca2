"""Rebuild every shipped model, in order: each step learns from the corpus through the steps before it."""

import argparse
import os
import sys
from importlib import import_module
from inspect import signature
from pathlib import Path

from sayso.model_downloads import fetch_open_model, fetch_word_model
from speech.corpus import Corpus

STEPS = {  # each with the module that has its `build`
    "pronunciation": "training.pronunciation",
    "stress": "training.stress",
    "acoustic": "training.acoustic.train",
    "readings": "training.words.classifiers",
    "rescoring": "training.acoustic.rescoring",
    "second_hearing": "training.words.second_hearing",
    "voices": "training.voices.train",
    "replay": "training.replay",
    "fraud": "training.fraud",
    "phrases": "training.phrases.train",
}


def run_step(name: str, corpus: Path, speaker_model: Path) -> None:
    build = import_module(STEPS[name]).build
    offered = {
        "corpus": lambda: Corpus(corpus),
        "speaker_model": lambda: speaker_model,
        "word_model": lambda: fetch_word_model() or sys.exit(f"The step {name} needs the word model."),
        "open_model": lambda: fetch_open_model() or sys.exit(f"The step {name} needs the open model."),
    }
    build(**{wanted: offered[wanted]() for wanted in signature(build).parameters if wanted in offered})


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the training corpus")
    parser.add_argument("speaker_model", type=Path, help="the CAM++ file")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
    options = parser.parse_args()
    first, *rest = (step for step in STEPS if step in options.only)
    print(f"Building: {first}", flush=True)
    run_step(first, options.corpus, options.speaker_model)
    if rest:  # in a fresh process, which loads the models that this step has just written
        command = [sys.executable, "-m", "training", options.corpus, options.speaker_model, "--only", *rest]
        os.execv(sys.executable, command)


if __name__ == "__main__":
    main()
