"""A PDF's pages as pictures and as text. Each is as a viewer shows it: cropped, and then rotated."""

import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signatures.errors import ConflictError

PAGES_AT_ONCE = 20
ANSWER_SECONDS = 20

_DRAWING = Path(__file__).with_name("drawing.py")
_few_at_a_time = threading.Semaphore(2)  # calls need the processor more


class CannotShowError(ConflictError):
    def __init__(self) -> None:
        super().__init__("The PDF's pages cannot be shown here. Download the file to read it.")


@dataclass(frozen=True)
class Page:
    number: int  # from 1
    width: float  # in points
    height: float
    paragraphs: list[str]
    entries: list[tuple[str, str | bool]]  # a form's labels, each with its text or whether it is ticked


@dataclass(frozen=True)
class Outline:
    count: int  # of all the PDF's pages
    pages: list[Page]


def outline(pdf: bytes, *, first: int = 1, most: int = PAGES_AT_ONCE) -> Outline:
    found = json.loads(_ask(pdf, "outline", first, most))
    return Outline(found["count"], [Page(**page) for page in found["pages"]])


def picture(pdf: bytes, number: int) -> bytes | None:
    """A PNG, or None if there is no such page."""
    return _ask(pdf, "picture", number) or None


def survey(pdf: bytes, wanted: list[dict[str, Any]]) -> dict[str, Any]:
    """What `drawing.survey` finds, by which blank room is chosen for a signer's mark."""
    return json.loads(_ask(pdf, "survey", json.dumps(wanted)))


def _ask(pdf: bytes, *question: object) -> bytes:
    command = [sys.executable, "-P", str(_DRAWING), *map(str, question)]
    if not _few_at_a_time.acquire(timeout=ANSWER_SECONDS):
        raise CannotShowError
    try:
        done = subprocess.run(command, input=pdf, capture_output=True, timeout=ANSWER_SECONDS, check=True)
    except subprocess.SubprocessError as error:
        raise CannotShowError from error
    finally:
        _few_at_a_time.release()
    return done.stdout
