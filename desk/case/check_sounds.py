"""What an auditor can hear of an inconclusive check of prompted words."""

from collections.abc import Iterable

import numpy as np

from signatures import files
from speech import audio
from verification.phrases.enrolment_audio import EnrolmentAudio
from verification.phrases.models import VoiceCase

LABELS = {"call": "This call", "enrolment": "Enrolment", "asked": "The words asked"}
_PAUSE = 20  # chunks kept on each side of a sound
_QUIET = 0.03  # of the loudest chunk's level


def sounds_of(case: VoiceCase) -> dict[str, audio.Samples]:
    """Nothing of a passphrase, and only the call if the enrolment has since been deleted or replaced."""
    if not case.file:
        return {}
    sounds = {"call": [audio.decode(files.read(case))]}
    if case.enrolment and case.enrolment.in_use:
        enrolled = EnrolmentAudio.of(case.enrolment)
        sounds["enrolment"] = [take for _, take in enrolled.takes]
        sounds["asked"] = [enrolled.prompts[word][0] for words in case.details["asked"] for word in words]
    return {name: _without_long_pauses(pieces) for name, pieces in sounds.items()}


def _without_long_pauses(pieces: Iterable[audio.Samples]) -> audio.Samples:
    whole = np.concatenate([*pieces, audio.silence(1)])
    chunks = whole[: len(whole) // audio.CHUNK * audio.CHUNK].reshape(-1, audio.CHUNK)
    levels = chunks.std(axis=1)
    near_sound = np.convolve(levels >= _QUIET * levels.max(), np.ones(2 * _PAUSE + 1), "same") > 0
    return chunks[near_sound].ravel()
