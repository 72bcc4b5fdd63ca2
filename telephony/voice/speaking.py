"""Rendering for someone who is waiting. It runs in a process of its own, which takes its memory with it."""

import io
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from django.conf import settings

import languages
from compliance.engine.statement import StatementError
from signatures.own_voice import can_speak
from speech import audio
from speech.hub import ModelError
from speech.synthesis import sentences
from speech.synthesis.voices import WITHOUT_VOICE
from telephony.prompts import Spoken
from telephony.voice.renderings import Sentence, sentences_of

LONGEST_WAIT = 120  # seconds


def preview(text: str, locale: str) -> audio.Samples:
    """The text as a call would say it. Nothing is stored. Raises StatementError or ModelError."""
    if not (wanted := sentences_of(Spoken(text), locale)):
        raise StatementError("The text has no word to say.")
    return sentences.joined(render_now(wanted, locale))


def render_now(wanted: Sequence[Sentence], locale: str) -> list[audio.Samples]:
    if not can_speak(locale):
        raise ModelError(f"{WITHOUT_VOICE.format(languages.of(locale).name)} `sayso setup` fetches it.")
    folders = (settings.SAYSO_VOICES, settings.SAYSO_MODEL_CACHE_DIR)
    try:
        child = subprocess.run(
            [sys.executable, "-m", "telephony.voice.child", locale, *folders],
            input=json.dumps([sentence.words for sentence in wanted]).encode(),
            capture_output=True,
            timeout=LONGEST_WAIT,
            cwd=Path(__file__).parents[2],
        )
    except subprocess.TimeoutExpired as error:
        raise ModelError(f"The voice took more than {LONGEST_WAIT} s.") from error
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(f"The voice failed. {cause}")
    with np.load(io.BytesIO(child.stdout)) as sounds:
        return list(sounds.values())
