"""How written Spanish is said."""

from languages.es.vocabulary import VOCABULARY
from languages.locales import Locale
from languages.parts import Part
from languages.writing.conventions import Writing
from languages.writing.ways import Match, any_of, part, rule

_STANCE = any_of(VOCABULARY.assent | VOCABULARY.dissent)


@rule("[a-záéíóúüñ]++")
def word(match: Match, locale: Locale) -> list[Part]:
    return [part(match[0].lower(), guessed=not VOCABULARY.is_known(match[0]))]


WRITING = Writing(
    rules=(word,),
    terms_in_words=rf"(?<!\S)(?:(?:no )?{_STANCE} |(?:{any_of(VOCABULARY.numbers)} )+)",
    unit_in_words="(?:días|meses|años)",
    is_one_word=lambda start, end: end.islower(),
    as_ordinal={},
    articles=("el", "la"),
    exactly="exactos",
    letters="áéíóúüñÁÉÍÓÚÜÑ",
)
