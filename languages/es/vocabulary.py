"""The Spanish words that the checks treat differently."""

import re

from languages.vocabulary import Vocabulary, word_set

_FOREIGN = re.compile(r"[^a-záéíóúüñ]|w|th|sh|ck|([bdfgmpstz])\1")

VOCABULARY = Vocabulary(
    is_known=lambda word: not _FOREIGN.search(word.lower()),
    small_words=word_set("""
        el la los las lo un una unos unas al del y e o u que como si pero
        a con de en para por yo me mi mis nos se su sus le les este esta estos estas es son he ha han
    """),
    negations=word_set("no ni nunca jamás tampoco nada nadie ningún ninguno ninguna"),
    assent=word_set("""
        sí acepto aceptamos autorizo autorizamos confirmo confirmamos consiento consentimos apruebo aprobamos
        declaro declaramos certifico certificamos reconozco reconocemos prometo comprometo juro afirmo
    """),
    dissent=word_set("""
        rechazo rechazamos cancelo cancelamos niego negamos renuncio renunciamos revoco revocamos
        retiro retiramos opongo oponemos desisto
    """),
    numbers=word_set("""
        cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte veintiuno veintiún veintiuna veintidós veintitrés veinticuatro
        veinticinco veintiséis veintisiete veintiocho veintinueve treinta cuarenta cincuenta sesenta setenta
        ochenta noventa cien ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos
        ochocientos novecientos doscientas trescientas cuatrocientas quinientas seiscientas setecientas
        ochocientas novecientas mil millón millones
    """),
    ordinals=word_set("""
        primero primer primera segundo segunda tercero tercer tercera cuarto cuarta quinto quinta sexto sexta
        séptimo séptima octavo octava noveno novena décimo décima
    """),
    digits=("cero", "uno", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve"),
)
