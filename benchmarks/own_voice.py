"""Sayso's own voices: their CPU, and how well Whisper understands them. `python -m benchmarks.own_voice`."""

import argparse
import json
import time
from difflib import SequenceMatcher

import languages
from compliance.statements.parsing import read_text
from sayso import data_folder
from sayso.model_downloads import fetch_open_model, fetch_voices
from speech import audio
from speech.codecs import mulaw
from speech.neural.open_recogniser import OpenRecogniser, open_recogniser
from speech.synthesis.synthesiser import load, synthesise

TEXTS = {
    "en-US": (
        "You must tell us within ten days if your income, your address or your household changes.",
        "I authorize the company to take $1,250.50 from my account on March 13, 2027.",
        "The rate is 14.4 cents for 18 months, and the fee for leaving early is $40. Do you understand?",
        "I certify under penalty of perjury that my answers are true, and I do not agree to share them.",
        "Your plan does not cover dental care. The monthly premium is $67, and the deductible is $590.",
    ),
    "es-US": (
        "Debe avisarnos dentro de diez días si cambian sus ingresos, su dirección o su hogar.",
        "Autorizo a la compañía a cobrar $1,250.50 de mi cuenta el 13 de marzo de 2027.",
        "El contrato dura 18 meses, y el cargo por cancelar antes es de $60. ¿Lo entiende?",
        "Declaro bajo pena de perjurio que mis respuestas son ciertas, y no acepto compartirlas.",
        "Su plan no cubre la atención dental. La prima mensual es de $76, y el deducible es de $590.",
    ),
}


def measure(locale: str, recogniser: OpenRecogniser) -> dict[str, object]:
    language = languages.of(locale)
    folders = data_folder.voices_folder(), data_folder.model_cache_folder()
    load(language.voice, *folders)
    cpu = seconds = 0.0
    words, misheard = 0, []
    for statement in (read_text(text, locale) for text in TEXTS[locale]):
        began = time.process_time()
        sound = synthesise(statement.aloud, language.voice, *folders)
        cpu, seconds = cpu + time.process_time() - began, seconds + audio.seconds(sound)
        encoding = recogniser.encode(mulaw.decode(mulaw.encode(sound)), language.vocabulary.dictation)
        said, heard = list(statement.words), [word.text for word in recogniser.transcribe(encoding)]
        changes = SequenceMatcher(None, said, heard, autojunk=False).get_opcodes()
        misheard += [(said[a:b], heard[c:d]) for kind, a, b, c, d in changes if kind != "equal"]
        words += len(said)
    return {
        "seconds": round(seconds, 1),
        "cpu_per_second": round(cpu / seconds, 3),
        "words": words,
        "word_errors": sum(max(map(len, pair)) for pair in misheard),
        "misheard": [f"{' '.join(said)} > {' '.join(heard)}" for said, heard in misheard],
    }


def main() -> None:
    argparse.ArgumentParser("python -m benchmarks.own_voice", description=__doc__).parse_args()
    fetch_voices()
    open_model = fetch_open_model()
    assert open_model, "this needs the open model"
    figures = {locale: measure(locale, open_recogniser(open_model)) for locale in TEXTS}
    print(json.dumps(figures, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
