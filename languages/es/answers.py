from languages.answers import Answers, phrases

ANSWERS = Answers(
    yes=phrases("""
        sí, si, yes, acepto, lo acepto, confirmo, lo confirmo, entiendo, lo entiendo, los entiendo,
        de acuerdo, estoy de acuerdo, correcto, es correcto, así es, claro, claro que sí, por supuesto
    """),
    no=phrases("""
        no, no acepto, no lo acepto, no confirmo, no entiendo, no lo entiendo, no los entiendo, no quiero,
        no estoy de acuerdo, no es correcto, incorrecto, me niego, claro que no, por supuesto que no,
        para nada
    """),
    harmless=phrases("eh, bueno, pues, vale, okay, por favor, gracias, señor, señora, señorita"),
    hedges=phrases("""
        pero, excepto, salvo, menos, quizás, tal vez, depende, espere, qué, cómo, mande, por qué, creo, no sé,
        perdón, sin, cien, uno, dos, tres, seis, siete, nueve, diez, dieciséis, diecisiete, diecinueve
    """),
    requests_to_hear=phrases("""
        léamela, léamelo, puede leerla, puede leérmela, me la puede leer, me lo puede leer, me la lee,
        quiero escucharla, quiero oírla, escuchar la declaración, no puedo leer, no sé leer, no la tengo,
        no tengo la declaración, no tengo el papel, no tengo la carta, qué declaración
    """),
    lead_ins=frozenset(
        phrases("""
            me, llamo, mi, nombre, completo, es, yo, soy, hoy, la, fecha, de, el, estamos, a, sí, bueno, eh,
            lunes, martes, miércoles, jueves, viernes, sábado, domingo
        """)
    ),
)
