"""Spanish, as the word check and the second hearing know it."""

from pathlib import Path

from languages.es.accents import accented, is_known, pronunciations
from languages.es.answers import ANSWERS
from languages.es.interviews import INTERVIEWS
from languages.vocabulary import Competitors, Meanings, Vocabulary, WordSet, word_set
from speech.neural.dictation import Dictation


def _inflected(stems: str, endings: str) -> WordSet:
    return frozenset(stem + ending for stem in stems.split() for ending in endings.split())


_SMALL_WORDS = word_set("""
    el la los las lo un una unos unas al del y e o u que como si pero
    a con de en para por yo me mi mis nos se su sus le les te tu tus este esta estos estas ese esa
    es son he ha han hemos tan
""")
_NEGATIONS = word_set("no ni nunca jamás tampoco nada nadie ningún ninguno ninguna")

# Not the third person singular: "declara" and "renuncia" are too like "declaro" and "renuncio" to matter.
_ASSENT = _inflected("acept autoriz confirm declar certific afirm jur ratific", "o amos ar") | word_set("""
    sí consiento consentimos consentir apruebo aprobamos aprobar reconozco reconocemos reconocer
    prometo prometemos comprometo comprometemos elijo elegimos
""")
_DISSENT = _inflected("rechaz cancel renunci revoc retir declin anul impugn", "o amos ar") | word_set("""
    niego negamos negar deniego opongo oponemos desisto desistimos rescindo rescindimos rehúso desautorizo
""")

_DIGITS = ("cero", "uno", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve")
_HUNDREDS = "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient"
_COUNTING = word_set("""
    diez once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno veintidós
    veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve treinta cuarenta
    cincuenta sesenta setenta ochenta noventa cien ciento mil millones
""") | frozenset(_DIGITS)
_NUMBERS = _COUNTING | _inflected(_HUNDREDS, "os as") | word_set("veintiún veintiuna millón")
_ORDINAL_STEMS = "primer segund tercer cuart quint sext séptim octav noven décim"
_ORDINALS = _inflected(_ORDINAL_STEMS, "o a") | word_set("primer tercer")

_FORMS = {
    **{f"{stem}as": f"{stem}os" for stem in _HUNDREDS.split()},
    **dict.fromkeys(("un", "una"), "uno"),
    **dict.fromkeys(("veintiún", "veintiuna"), "veintiuno"),
    "millón": "millones",
    "primer": "primero",
    "tercer": "tercero",
}
_FAMILIES = (
    _COUNTING | _inflected(_HUNDREDS, "os"),
    _inflected(_ORDINAL_STEMS, "o"),
    _inflected(_ORDINAL_STEMS, "a"),
    word_set("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"),
    word_set("lunes martes miércoles jueves viernes sábado domingo"),
    word_set("dólares pesos euros libras centavos céntimos"),
    word_set("minutos horas días semanas meses años"),
    word_set("minuto hora día semana mes año"),
    word_set("mañana tarde noche"),
    word_set("hábiles naturales"),
    word_set("diario semanal quincenal mensual trimestral anual"),
    word_set("diarios semanales quincenales mensuales trimestrales anuales"),
    word_set("be ce efe ge hache jota ka ele eme ene eñe pe cu erre uve equis ye zeta"),
)
_ASIDES = word_set("eh em ah mm pues bueno vale ok okay okey sí perdón disculpe hola gracias listo ya adiós")

_LETTERS = "A-Za-zÀ-ÖØ-öø-ÿ"
_DICTATION = Dictation(
    "es",
    tokens=f" ?[{_LETTERS}¿¡]+",
    word=f"[{_LETTERS}]+",
    # Whisper may write these words for unclear speech, so they hold nothing that a statement would.
    style=" Bueno, son ochocientos noventa y tantos, casi novecientos, según el informe número uno.",
)

VOCABULARY = Vocabulary(
    code="es",
    dictation=_DICTATION,
    split=_DICTATION.split,
    pronunciations=pronunciations,
    accented=accented,
    is_known=is_known,
    rescorer=Path(__file__).with_name("rescorer.onnx"),
    small_words=_SMALL_WORDS,
    negations=_NEGATIONS,
    assent=_ASSENT,
    dissent=_DISSENT,
    numbers=_NUMBERS,
    ordinals=_ORDINALS,
    digits=_DIGITS,
    competitors=Competitors(
        refusals=(
            "no",
            "cancelo",
            "cancelar",
            "cancele",
            "stop",
            "rechazo",
            "me niego",
            "no acepto",
            "no quiero",
            "no autorizo",
            "no estoy de acuerdo",
        ),
        negations=("no", "nunca", "jamás", "tampoco"),
        hesitations=("eh", "em", "perdón"),
        courtesies=("sí", "bueno", "vale", "okey", "listo", "gracias"),
        families=_FAMILIES,
        assenting=("acepto", "apruebo", "autorizo", "confirmo", "consiento", "elijo", "mantengo", "quiero"),
        dissenting=("cancelo", "niego", "rechazo", "renuncio", "retiro", "revoco"),
        added_numbers=tuple(sorted(_COUNTING | _inflected(_HUNDREDS, "os"))),
        added_to_ordinals=("décimo",),
        shared_start=2,  # dos and doce, sesenta and setenta
        forms=_FORMS,
        negated={"con": "sin"},
        affirmed={"sin": "con"},
    ),
    answers=ANSWERS,
    interviews=INTERVIEWS,
    meanings=Meanings(
        negatives=_NEGATIONS | word_set("sin salvo excepto"),
        negative_prefixes=("in", "im", "des", "dis"),
        asides=_ASIDES,
        interchangeable=(
            word_set("el la los las lo le les un una unos unas este esta estos estas ese esa al del de que"),
            word_set("a al ha he e y en el de del es se"),
            word_set("por para"),
            word_set("mi mis me"),
            word_set("su sus"),
            word_set("ha han"),
        ),
    ),
)
