"""Everything that is particular to one language."""

from dataclasses import dataclass
from pathlib import Path

from languages.locales import Locale
from languages.vocabulary import Vocabulary
from languages.writing.conventions import Writing
from speech.synthesis.voices import Voice


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str  # in English, for senders and staff
    locales: tuple[Locale, ...]  # the first lends its numbers to any other country
    writing: Writing  # how its written text is said
    vocabulary: Vocabulary  # its words of assent, refusal and negation, and how they are recognised
    voice: Voice  # speaks any text, and made the fixed audio
    folder: Path  # holds its texts: `locale/` for gettext, and `script.tsv` for the prompts
    recordings: Path  # holds its fixed audio, laid out like a pack
    has_two_surnames: bool = False  # by custom, and people go by the first
