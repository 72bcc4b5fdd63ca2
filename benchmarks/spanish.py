"""The Spanish word check on two real voices that no model has heard: `python -m benchmarks.spanish`.

It needs Debian's `asterisk-core-sounds-es`, `asterisk-core-sounds-es-wav` and `asterisk-prompt-es-co`.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from compliance.engine.answers import AnswerListener
from compliance.engine.listening import judge, listen_for_digits
from compliance.statements.parsing import read_text
from languages.answers import Answer
from languages.es.vocabulary import VOCABULARY as SPANISH
from sayso.evaluation.word_checks import WordChecks
from sayso.model_downloads import fetch_open_model, fetch_word_model
from speech import audio
from speech.lines import simulate_line
from training.languages.second_hearing import prompts

Outcomes = Iterator[tuple[str, bool]]

_CODES, _SENTENCES = 20, 20
_CONFUSED = [(2, 12), (3, 13), (6, 7), (6, 10), (14, 40), (15, 50), (16, 17), (26, 27), (60, 70), (5, 50)]


class Trials:
    def __init__(self, share: Path, checks: WordChecks) -> None:
        self._share, self._checks, self._rng = share, checks, np.random.default_rng(0)
        self._voices = [share / "asterisk" / "sounds" / name for name in ("es_MX_f_Allison", "es")]

    def digits(self) -> Outcomes:
        for voice in self._voices * _CODES:
            code = "".join(map(str, self._rng.integers(10, size=4)))
            samples = self._call(*(_clip(voice, f"digits/{digit}") for digit in code))
            place = self._rng.integers(4)
            wrong = f"{code[:place]}{(int(code[place]) + self._rng.integers(1, 10)) % 10}{code[place + 1 :]}"
            for name, asked in (("right", code), ("one wrong", wrong)):
                listener = listen_for_digits(asked, SPANISH, word_model=self._checks.word_model)
                yield f"Fresh digits, {name}: accepted", judge(listener, samples).accepted

    def amounts(self) -> Outcomes:
        for voice, unit in zip(self._voices, ("dólares", "pesos"), strict=True):
            for said, other in (*_CONFUSED, *(pair[::-1] for pair in _CONFUSED)):
                samples = self._call(_clip(voice, f"digits/{said}"), _clip(voice, "digits/dollars"))
                yield from self._both("An amount", f"{said} {unit}", samples)
                yield from self._both("A like amount in its place", f"{other} {unit}", samples)

    def refusals(self) -> Outcomes:
        no = _clip(self._voices[0], "vm-no")
        plain = [
            (text, path)
            for text, path in self._sentences()
            if 6 <= len(text.split()) <= 14 and "no" not in SPANISH.split(text)
        ]
        for index in self._rng.permutation(len(plain))[:_SENTENCES]:
            text, said = plain[index][0], audio.load(plain[index][1])
            yield from self._both("A sentence", text, self._call(said))
            yield from self._both("“No” before it", text, self._call(no, said))
            yield from self._both("“No” after it", text, self._call(said, no))

    def negations(self) -> Outcomes:
        for text, path in self._sentences():
            words = SPANISH.split(text)
            if words.count("no") == 1 and 5 <= len(words) <= 14:
                samples = self._call(audio.load(path))
                yield from self._both("A sentence with “no”", text, samples)
                yield from self._both(
                    "Its “no” is not written", " ".join(w for w in words if w != "no"), samples
                )

    def answers(self) -> Outcomes:
        for voice in self._voices:
            for name in (*["vm-no"] * 10, *(f"digits/{number}" for number in range(21))):
                listener = AnswerListener(SPANISH, accepts_no=True, word_model=self._checks.word_model)
                answer = judge(listener, self._call(_clip(voice, name))).answer
                if name == "vm-no":
                    yield "“No”: taken for no", answer is Answer.NO
                yield "“No” or a number: taken for yes", answer is Answer.YES

    def _sentences(self) -> list[tuple[str, Path]]:
        """The texts of those with figures leave words out."""
        return [(text, path) for text, path in prompts(self._share, "es") if not any(map(str.isdigit, text))]

    def _both(self, name: str, text: str, samples: audio.Samples) -> Outcomes:
        outcome = self._checks(read_text(text, "es-MX"), samples)
        yield f"{name}: accepted", outcome.verdict.accepted
        yield f"{name}: stands", outcome.stands

    def _call(self, *clips: audio.Samples) -> audio.Samples:
        return simulate_line(np.concatenate([audio.silence(0.4), *clips, audio.silence(0.4)]), self._rng)


def _clip(voice: Path, name: str) -> audio.Samples:
    return audio.load(next(voice.glob(f"{name}.*")))


def main() -> None:
    names = ["digits", "amounts", "refusals", "negations", "answers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument(
        "--share", type=Path, default=Path("/usr/share"), help="where the packages' files are"
    )
    options = parser.parse_args()
    checks, tally = WordChecks(fetch_word_model(), fetch_open_model()), defaultdict(list)
    for part in options.only:
        for name, outcome in getattr(Trials(options.share, checks), part)():
            tally[name].append(outcome)
    for name, outcomes in tally.items():
        print(f"{name:<45}{sum(outcomes):>4} of {len(outcomes)}")


if __name__ == "__main__":
    main()
