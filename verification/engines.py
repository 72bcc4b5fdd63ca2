"""The engine that the settings choose."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

if TYPE_CHECKING:
    from verification.engine.methods import Engine


@cache
def current_engine() -> "Engine":
    # Imported here, so that commands and processes that check no voices start quickly and stay small.
    from verification.engine.methods import METHODS, load_engine
    from verification.engine.speaker_model import SpeakerModelError

    if settings.SAYSO_VOICE_METHOD not in METHODS:
        raise ImproperlyConfigured(f"SAYSO_VOICE_METHOD must be one of {', '.join(METHODS)}.")
    try:
        return load_engine(
            settings.SAYSO_VOICE_METHOD, settings.SAYSO_SPEAKER_MODEL, settings.SAYSO_CACHE_DIR
        )
    except SpeakerModelError as error:
        raise ImproperlyConfigured(str(error)) from error


def describe_engine() -> str:
    if settings.SAYSO_VOICE_METHOD == "default" and not settings.SAYSO_SPEAKER_MODEL:
        return (
            "There is no speaker model, so voices are checked by MLLR alone, and more true signers are flagged. "
            "`sayso setup` fetches the model."
        )
    return f"Voices are checked by the method named {settings.SAYSO_VOICE_METHOD}."
