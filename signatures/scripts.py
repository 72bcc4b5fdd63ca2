"""A script: the steps that a signer goes through in a call. A statement is a script of one `read` step."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

YES, NO = "yes", "no"


class StepKind(StrEnum):
    SAY = "say"
    YES = "yes"
    YES_OR_NO = "yes_or_no"
    NAME = "name"
    TODAY = "today"
    FREE = "free"
    KEY = "key"
    REPEAT = "repeat"
    READ = "read"


CLOSED_QUESTIONS = (StepKind.YES, StepKind.YES_OR_NO)
OPEN_QUESTIONS = (StepKind.NAME, StepKind.TODAY, StepKind.FREE)
QUESTIONS = (*CLOSED_QUESTIONS, *OPEN_QUESTIONS)
RECITALS = (StepKind.REPEAT, StepKind.READ)  # the signer says the step's own text
ALLOWED_ANSWERS: dict[StepKind, tuple[str, ...]] = {StepKind.YES: (YES,), StepKind.YES_OR_NO: (YES, NO)}


@dataclass(frozen=True)
class ScriptStep:
    number: int  # from 1
    kind: StepKind
    text: str
    spoken_form: str = ""
    id: str = ""  # under which a question's answer is given back
    secret: str = ""  # of a `key` step: a hash from `known_secrets`, or in a template perhaps a {{variable}}

    @property
    def published(self) -> dict[str, str]:
        """As a partner writes it, but for any secret."""
        if self.kind in QUESTIONS:
            return {"ask": self.text, "answer": self.kind.value} | ({"id": self.id} if self.id else {})
        return {self.kind.value: self.text} | ({"equals": self.secret} if "{" in self.secret else {})


Script = tuple[ScriptStep, ...]


def of_statement(statement: str, spoken_form: str = "") -> Script:
    return (ScriptStep(1, StepKind.READ, statement, spoken_form),)


def is_statement(script: Script) -> bool:
    return [step.kind for step in script] == [StepKind.READ]


def text_of(script: Script) -> str:
    return "\n".join(step.text for step in script)


def spoken_form_of(script: Script) -> str:
    return "\n".join(step.spoken_form for step in script)


def to_json(script: Script) -> list[dict[str, Any]]:
    """Empty for a statement, which has columns of its own."""
    return [] if is_statement(script) else [dict(vars(step)) for step in script]


def from_json(steps: Iterable[Mapping[str, Any]]) -> Script:
    return tuple(ScriptStep(**{**step, "kind": StepKind(step["kind"])}) for step in steps)
