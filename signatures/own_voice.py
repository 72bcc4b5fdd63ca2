"""Whether this installation can speak a text that nobody has recorded."""

from django.conf import settings

import languages


def can_speak(language: str) -> bool:
    """Whether Sayso has a voice for the language or locale, and its files have been fetched."""
    found = languages.find(language)
    return found is not None and found.voice.is_in(settings.SAYSO_VOICES)
