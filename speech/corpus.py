"""A folder of recordings and the CSV tables that describe it (see docs/measuring.md)."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from speech import audio

Row = dict[str, str]


class CorpusError(ValueError):
    """The folder is not a usable corpus. The message names the file and the cause."""


@dataclass(frozen=True)
class Corpus:
    folder: Path

    def table(self, name: str, *required: str) -> list[Row]:
        """The rows of `name`.csv, which must have the required columns."""
        path = self.folder / f"{name}.csv"
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                reader = csv.DictReader(file, restval="")
                rows = list(reader)
        except (OSError, UnicodeError) as error:
            raise CorpusError(f"Cannot read {path}: {error}") from error
        if missing := [column for column in required if column not in (reader.fieldnames or [])]:
            raise CorpusError(f"{path} has no column named {', '.join(missing)}.")
        return rows

    @cached_property
    def recordings(self) -> dict[str, Row]:
        return {row["recording"]: row for row in self.table("recordings", "recording", "path")}

    def samples(self, recording: str) -> audio.Samples:
        if recording not in self.recordings:
            raise CorpusError(f"{self.folder / 'recordings.csv'} does not list {recording}.")
        return self.samples_at(self.recordings[recording]["path"])

    def samples_at(self, path: str) -> audio.Samples:
        try:
            return audio.load(self.folder / path)
        except audio.AudioError as error:
            raise CorpusError(error) from error
