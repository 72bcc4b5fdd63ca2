from pathlib import Path

from languages.es.vocabulary import VOCABULARY
from languages.es.voice import VOICE
from languages.es.writing import WRITING
from languages.language import Language
from languages.locales import Locale

_FOLDER = Path(__file__).parent

LANGUAGE = Language(
    code="es",
    name="Spanish",
    locales=(
        Locale("es-US", "Spanish (United States)", "month-first"),
        Locale("es-MX", "Spanish (Mexico)", "day-first"),
        Locale("es-ES", "Spanish (Spain)", "day-first", decimal_mark=","),
    ),
    writing=WRITING,
    vocabulary=VOCABULARY,
    voice=VOICE,
    folder=_FOLDER,
    recordings=_FOLDER / "pack",
    has_two_surnames=True,
)
