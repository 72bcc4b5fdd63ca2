"""Rebuild the Spanish rescorer, and the second hearing's classifiers for every language but English."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from languages.es.voice import VOICE
from sayso import data_folder
from sayso.model_downloads import fetch_open_model, fetch_word_model
from speech.corpus import Corpus
from speech.hub import download
from training.languages import rescoring, second_hearing, synthetic


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.languages", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the English training corpus")
    parser.add_argument("voices", type=Path, help="the folder of voices in Kokoro's npm package, kokoro-js")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="has Asterisk's prompts")
    options = parser.parse_args()
    word_model, open_model = fetch_word_model(), fetch_open_model()
    if not (word_model and open_model):
        sys.exit("This needs the word model and the open model.")
    symbols, network = (
        download(file, VOICE.folder_in(data_folder.voices_folder())) for file in VOICE.files[1:]
    )
    with TemporaryDirectory() as folder:
        synthetic.write_corpus(network, symbols, options.voices, Path(folder))
        spanish = Corpus(Path(folder))
        rescoring.build(spanish, Corpus(options.corpus), word_model)
        second_hearing.build(spanish, options.share, word_model, open_model)


if __name__ == "__main__":
    main()
