from pathlib import Path

from languages.en.vocabulary import VOCABULARY
from languages.en.voice import VOICE
from languages.en.writing import WRITING
from languages.language import Language
from languages.locales import Locale

_FOLDER = Path(__file__).parent

LANGUAGE = Language(
    code="en",
    name="English",
    locales=(
        Locale("en-US", "English (United States)", "month-first"),
        Locale("en-CA", "English (Canada)", "either"),
        Locale("en-GB", "English (United Kingdom)", "day-first"),
        Locale("en-IE", "English (Ireland)", "day-first"),
        Locale("en-AU", "English (Australia)", "day-first"),
        Locale("en-NZ", "English (New Zealand)", "day-first"),
    ),
    writing=WRITING,
    vocabulary=VOCABULARY,
    voice=VOICE,
    folder=_FOLDER,
    recordings=_FOLDER.parents[1] / "telephony" / "packs" / "en",
)
