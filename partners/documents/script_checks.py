"""Reading a partner's script, refusing one that cannot work, and warning of one that may disappoint."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import languages
from compliance.engine.statement import StatementError
from compliance.statements.parsing import MIN_WORDS, read_text
from partners.documents import variables
from partners.documents.drafts import StepDraft
from signatures import known_secrets, scripts
from signatures.errors import InvalidError
from signatures.models import Organisation, Signature
from signatures.own_voice import can_speak
from signatures.scripts import RECITALS, Script, ScriptStep, StepKind
from speech.synthesis.voices import WITHOUT_VOICE

MAX_WORDS = 1500  # about ten minutes, which leaves half of a call's limit for answers and second tries
FRESH_WORDS = 4
_WORDS_IN_ANSWER = {
    StepKind.YES: 1,
    StepKind.YES_OR_NO: 1,
    StepKind.NAME: 3,
    StepKind.TODAY: 4,
    StepKind.FREE: 3,
}


def read(statement: str | None, steps: Sequence[StepDraft] | None, prefix: str = "") -> tuple[Script, str]:
    """The script that a draft gives in either way, and the field that holds it."""
    if statement is not None and steps is not None:
        raise InvalidError(f"{prefix}script", "Give a statement or a script, and not both.")
    if statement is not None:
        return scripts.of_statement(statement), f"{prefix}statement"
    if steps is None:
        raise InvalidError(f"{prefix}statement", "Field required. Give a statement or a script.")
    field = f"{prefix}script"
    script = tuple(
        ScriptStep(number, step.kind, step.text, id=step.id or "", secret=step.equals or "")
        for number, step in enumerate(steps, start=1)
    )
    if all(step.kind in (StepKind.SAY, StepKind.KEY) for step in script):
        raise InvalidError(field, "The signer would never agree to anything. Add ask, repeat or read.")
    for step in script:
        if step.id and (first := next(each for each in script if each.id == step.id)) is not step:
            raise refusal(field, step, f"Step {first.number} already has the id “{step.id}”.")
    return tuple(_with_hash(step, script, field) for step in script), field


def refusal(field: str, step: ScriptStep, reason: str) -> InvalidError:
    if field.endswith("statement"):
        return InvalidError(field, reason)
    return InvalidError(f"{field}.{step.number - 1}", f"Step {step.number}: {reason}")


def _with_hash(step: ScriptStep, script: Script, field: str) -> ScriptStep:
    if step.kind != StepKind.KEY or variables.is_one(step.secret):
        return step
    try:
        stored = known_secrets.hashed(step.secret)
    except ValueError as error:
        raise refusal(field, step, str(error)) from None
    for other in script:
        if re.search(rf"(?<!\d){step.secret.replace(' ', '')}(?!\d)", other.text):
            raise refusal(field, step, f"Step {other.number} would give this secret away.")
    # A spreadsheet drops a leading zero, and the signer could then never be right.
    length = known_secrets.length_of(stored)
    if len(asked := _lengths_named_in(step.text)) == 1 and asked[0][1] != length:
        raise refusal(field, step, f"It asks for {asked[0][0]} digits, but its secret has {length}.")
    return replace(step, secret=stored)


def _lengths_named_in(text: str) -> list[tuple[str, int]]:
    """Each as it is written, and as a number."""
    return [
        (words.split()[0], count)
        for language in languages.spoken().values()
        for words, count in language.writing.lengths.items()
        for _ in re.findall(rf"\b{words}", text.lower().replace("-", " "))
    ]


def with_spoken_forms(script: Script, field: str, speak: Callable[[str, int], str]) -> Script:
    """`speak` gives the spoken form of a text that needs so many words, or raises StatementError."""
    least, steps = MIN_WORDS if scripts.is_statement(script) else 1, []
    for step in script:
        try:
            steps.append(replace(step, spoken_form=speak(step.text, least)))
        except StatementError as error:
            reason = str(error) if field.endswith("statement") else str(error).replace("statement", "text")
            raise refusal(field, step, reason) from error
    words = sum(len(step.spoken_form.split()) * (2 if step.kind == StepKind.REPEAT else 1) for step in steps)
    if words > MAX_WORDS and len(steps) > 1:
        raise InvalidError(
            field,
            f"The script is too long for a call: {words:,} words when spoken, counting those to repeat "
            f"twice. The limit is {MAX_WORDS:,}.",
        )
    return tuple(steps)


def check_name(script: Script, name: str, locale: str, field: str) -> None:
    """The second hearing must know how a name that is asked for would sound."""
    if step := next((step for step in script if step.kind == StepKind.NAME), None):
        try:
            read_text(name, locale)
        except StatementError as error:
            raise InvalidError(field, f"Step {step.number} asks for this name. {error}") from error


def warnings(script: Script, organisation: Organisation) -> list[str]:
    """A statement draws none, because one that is too short is refused."""
    words = FRESH_WORDS + sum(map(_words_said_in, script))
    if words >= MIN_WORDS or scripts.is_statement(script) or organisation.keep_no_voiceprints:
        return []
    return [
        f"The signer will say only about {words} words, with the fresh digits, and the voice check needs "
        f"{MIN_WORDS}. Many signatures will wait for an auditor. Add a name, today or repeat step."
    ]


def voice_warnings(signature: Signature) -> list[str]:
    """It is no refusal, because an agent can still read the script out in a recorded interview."""
    if not signature.has_script or can_speak(signature.locale):
        return []
    return [WITHOUT_VOICE.format(languages.of(signature.locale).name)]


def _words_said_in(step: ScriptStep) -> int:
    if step.kind in RECITALS:
        return len((step.spoken_form or step.text).split())
    return _WORDS_IN_ANSWER.get(step.kind, 0)
