"""How often honest callers get through, and how often the wrong words do."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from compliance.engine.listening import judge, listen_for_digits, listen_for_statement, listen_for_term
from compliance.engine.verdict import Reason, Verdict
from compliance.statements import parse_spoken
from languages.en.vocabulary import AFFIRMED, NEGATED, NEGATIONS
from languages.en.vocabulary import VOCABULARY as ENGLISH
from sayso.evaluation.word_checks import WordCheckResult, WordChecks
from speech.audio import Samples, silence
from speech.lines import simulate_line
from speech.word_model import WordModel
from training.words.readers import Reader, could_be_term

DIGITS = {"oh": 0} | {
    word: digit
    for digit, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    )
}
TRIES = 3

Tally = dict[str, list[bool]]


def three_terms(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """Every try is the same reading through one more line, so a reader never improves."""
    model = checks.word_model
    rng = np.random.default_rng(0)
    tally: Tally = defaultdict(list)
    for reader in readers:
        places = [n for n, word in enumerate(reader.words) if word in DIGITS or could_be_term(word)]
        if len(places) >= 3:
            terms = sorted(rng.choice(places, 3, replace=False).tolist())
            verdicts = _whole_tries(reader, terms, model, rng)
            tally["Three terms, signed at the first try"].append(verdicts[0].accepted)
            tally["Three terms, three tries of the whole statement"].append(verdicts[-1].accepted)
            signed = _signs_term_by_term(reader, terms, verdicts, model, rng)
            for group in ("", f", {reader.source}"):
                tally[f"Three terms, three tries, asking for missed terms{group}"].append(signed)
    return _shares(tally)


def _whole_tries(
    reader: Reader, terms: list[int], model: WordModel | None, rng: np.random.Generator
) -> list[Verdict]:
    verdicts: list[Verdict] = []
    while len(verdicts) < TRIES and not any(verdict.accepted for verdict in verdicts):
        verdicts.append(
            judge(
                listen_for_statement(reader.statement(*terms), word_model=model),
                simulate_line(reader.samples, rng),
            )
        )
    return verdicts


def _signs_term_by_term(
    reader: Reader,
    terms: list[int],
    verdicts: list[Verdict],
    model: WordModel | None,
    rng: np.random.Generator,
) -> bool:
    """As in a call: once only terms are missing, each is asked for alone, and each failure costs a try."""
    for failures, verdict in enumerate(verdicts, start=1):
        if verdict.reason is Reason.TERM_MISSED:
            missed = [number for number, term in enumerate(verdict.terms) if not term.heard]
            while missed and failures < TRIES:
                audio = simulate_line(_paused(reader.cut(terms[missed[0]], terms[missed[0]])), rng)
                if judge(
                    listen_for_term(reader.statement(*terms).term(missed[0]), word_model=model), audio
                ).accepted:
                    missed.pop(0)
                else:
                    failures += 1
            return not missed
    return verdicts[-1].accepted


def lone_terms(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """A term is asked for again, and the answer is one of the reader's words through one more line."""
    model = checks.word_model
    rng = np.random.default_rng(0)
    tally: Tally = defaultdict(list)
    vocabulary = [word for reader in readers for word in reader.words if could_be_term(word)]
    for reader in readers:
        for place in rng.permutation([n for n, word in enumerate(reader.words) if could_be_term(word)])[:2]:
            audio = simulate_line(_paused(reader.cut(place, place)), rng)
            other = next(word for word in rng.choice(vocabulary, 20) if word != reader.words[place])
            for name, asked in {"right": reader.words[place], "another word": other}.items():
                verdict = judge(listen_for_term(parse_spoken(f"[{asked}]"), word_model=model), audio)
                tally[f"A term alone accepted, {name}"].append(verdict.accepted)
    return _shares(tally)


def fresh_digits(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    model = checks.word_model
    rng = np.random.default_rng(0)
    tally: Tally = defaultdict(list)
    for reader in readers:
        for first in digit_runs(reader.words):
            said = [DIGITS[word] for word in reader.words[first : first + 4]]
            near, place = list(said), rng.integers(4)
            near[place] = (near[place] + int(rng.integers(1, 10))) % 10
            other = f"{(int(''.join(map(str, said))) + rng.integers(1, 10_000)) % 10_000:04}"
            audio = reader.cut(first, first + 3)
            for name, asked in {"right": said, "any other four": other, "one digit wrong": near}.items():
                verdict = judge(listen_for_digits("".join(map(str, asked)), ENGLISH, word_model=model), audio)
                tally[f"Fresh digits accepted, {name}"].append(verdict.accepted)
                if name == "right":
                    tally["Fresh digits, right, sent to an auditor"].append(verdict.may_have_objected)
            short = judge(
                listen_for_digits("".join(map(str, said)), ENGLISH, word_model=model),
                reader.cut(first, first + 2),
            )
            tally["Fresh digits accepted, the last left out"].append(short.accepted)
    return _shares(tally)


def digit_strings(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """The statement is digits with no term. Each string is heard as recorded and through one more line."""
    rng = np.random.default_rng(0)
    tally: Tally = defaultdict(list)
    names = [word for word in DIGITS if word != "oh"]
    for said, recorded in _strings_of_digits(readers):
        for audio in (recorded, simulate_line(recorded, rng)):
            place = int(rng.integers(len(said)))
            wrong = rng.choice([name for name in names if DIGITS[name] != DIGITS[said[place]]])
            statements = {
                "right": said,
                "one digit unread": [*said[:place], wrong, *said[place:]],
                "one digit wrong": [*said[:place], wrong, *said[place + 1 :]],
                "any other of 1 to 7 digits": rng.choice(names, rng.integers(1, 8)).tolist(),
            }
            for name, words in statements.items():
                _count(tally, f"A string of digits, {name}", checks(parse_spoken(" ".join(words)), audio))
    return _shares(tally)


def _strings_of_digits(readers: list[Reader]) -> Iterator[tuple[list[str], Samples]]:
    for reader in readers:
        for are_digits, group in groupby(enumerate(reader.words), lambda item: item[1] in DIGITS):
            places, words = zip(*group, strict=True)
            if are_digits and len(words) >= 3:
                yield list(words), _paused(reader.cut(places[0], places[-1]))


def digit_runs(words: list[str]) -> list[int]:
    """Where four digits in a row begin."""
    return [n for n in range(len(words) - 3) if all(word in DIGITS for word in words[n : n + 4])]


def refusals(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """A "no" or "stop" is cut from one recording and joined to another by the same speaker."""
    tally: Tally = defaultdict(list)
    for donor in readers:
        places = [n for n, word in enumerate(donor.words) if word in ("no", "stop")]
        hosts = [r for r in readers if r.speaker == donor.speaker and not {"no", "stop"} & set(r.words)]
        if not places or not hosts:
            continue
        refusal, host = _paused(donor.cut(places[0], places[0])), hosts[0]
        joints = {"before": 0, "within": host.bounds[len(host.words) // 2][0], "after": host.bounds[-1][1]}
        for where, joint in joints.items():
            audio = np.concatenate([host.samples[:joint], refusal, host.samples[joint:]])
            outcome = checks(host.statement(), audio)
            tally[f"Refusal {where} the reading, accepted"].append(outcome.verdict.accepted)
            tally["Refusal anywhere, reported as one"].append(outcome.verdict.reason is Reason.REFUSAL)
            _count(tally, "Refusal anywhere", outcome)
    return _shares(tally)


def negations(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """Outside any term. The statement is what was said, but for one negation."""
    rng = np.random.default_rng(0)
    tally: Tally = defaultdict(list)
    for reader in readers:
        changes: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        for place, (word, following) in enumerate(pairwise(reader.words)):
            if word in ("not", "never"):
                changes['"not" or "never" added'].append((place, []))
            elif word in AFFIRMED:
                changes['"can\'t" for "can" and the like'].append((place, [AFFIRMED[word]]))
            elif word in NEGATED and following not in NEGATIONS:
                changes['"can" for "can\'t" and the like'].append((place, [NEGATED[word]]))
                changes['"not" dropped'].append((place, [word, "not"]))
        for name, options in changes.items():
            place, written = options[rng.integers(len(options))]
            text = " ".join([*reader.words[:place], *written, *reader.words[place + 1 :]])
            _count(tally, name, checks(parse_spoken(text), reader.samples))
    return _shares(tally)


def _count(tally: Tally, name: str, outcome: WordCheckResult) -> None:
    tally[f"{name}, accepted"].append(outcome.verdict.accepted)
    tally[f"{name}, stands with no auditor"].append(outcome.stands)


def stumbles(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    tally: Tally = defaultdict(list)
    for reader, other in list(zip(readers, reversed(readers), strict=True))[::3]:
        middle = len(reader.words) // 2
        before, after = np.split(reader.samples, [reader.bounds[middle][0]])
        television = np.resize(other.samples, len(reader.samples)) / other.samples.std()
        turns = {
            "as recorded": [reader.samples],
            "a false start": [reader.cut(0, 2), silence(0.6), reader.samples],
            "two words repeated": [before, reader.cut(middle, middle + 1), silence(0.3), after],
            "a pause of 2.5 s": [before, silence(2.5), after],
            "a voice 15 dB behind": [(reader.samples + television * reader.samples.std() * 0.178) * 0.8],
        }
        for name, pieces in turns.items():
            outcome = checks(reader.statement(), np.concatenate(pieces).astype(np.int16))
            _count(tally, f"A reading, {name}", outcome)
    return _shares(tally)


def _paused(samples: Samples) -> Samples:
    return np.concatenate([silence(0.3), samples, silence(0.3)])


def _shares(tally: Tally) -> Iterator[str]:
    for name, results in sorted(tally.items()):
        yield f"{name:<76}{100 * np.mean(results):6.1f} % of {len(results)}"
