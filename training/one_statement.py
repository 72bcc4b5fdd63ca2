"""Synthesise a corpus of one statement, read many times: `python -m training.one_statement FOLDER`.

Piper never says a text the same way twice, but one of its voices keeps closer to itself than two people do.
"""

import csv
import sys
from pathlib import Path

import numpy as np

from sayso.demo.cast import TENANCY
from training.spoken_audio import VOICES, save, speak

SPEAKERS = ("john", "ljspeech")
READINGS = 30  # by each voice


def write(folder: Path) -> None:
    text = TENANCY.text
    rng, rows = np.random.default_rng(0), [("recording", "path", "speaker", "text")]
    for voice in SPEAKERS:
        for name in (f"{voice}-{number}" for number in range(READINGS)):
            save(speak(VOICES[voice], text, speed=rng.uniform(0.9, 1.1)), folder / f"{name}.wav")
            rows.append((name, f"{name}.wav", voice, text))
    with (folder / "recordings.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
