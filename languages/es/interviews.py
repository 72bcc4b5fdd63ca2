from languages.answers import phrases
from languages.interviews import Interviews

INTERVIEWS = Interviews(
    fillers=phrases("""
        sí o no, no hay problema, o sea, este, pues, entonces, verdad, conteste, responda, diga, correcto,
        muy bien, perfecto, por favor, señor, señora, señorita, don, doña, ajá
    """),
    retractions=phrases("""
        no estoy de acuerdo, no acepto, no autorizo, no confirmo, no entiendo, no entendí, no quiero,
        no voy a firmar, no firmo, cambié de opinión, cambié de idea, me arrepiento, me retracto, retiro,
        cancelar, cancele, cancelo, me niego, quise decir no, mejor no, está mal, no es correcto,
        no es cierto, no es verdad, me equivoqué
    """),
)
