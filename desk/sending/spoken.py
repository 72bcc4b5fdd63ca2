"""What a signer will hear and say, shown to the sender before anything goes out."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.utils.safestring import SafeString

from compliance.engine.statement import StatementError
from compliance.statements import spoken_form
from compliance.statements.parsing import MIN_WORDS, read_text
from partners.documents import language_checks, script_checks, sending, variables
from signatures import scripts
from signatures.models import Organisation
from signatures.scripts import Script, StepKind
from speech import audio
from telephony.page.content import with_terms_marked
from telephony.voice import speaking

_STAND_IN = "whatnot"  # a word that the reader knows, and that no statement has
_LABELS = {
    StepKind.SAY: "Sayso says",
    StepKind.YES: "Sayso asks for a yes",
    StepKind.YES_OR_NO: "Sayso asks for a yes or a no",
    StepKind.NAME: "Sayso asks for their name",
    StepKind.TODAY: "Sayso asks for the date",
    StepKind.FREE: "Sayso asks for any answer",
    StepKind.KEY: "Sayso asks for a secret",
    StepKind.REPEAT: "The signer repeats",
    StepKind.READ: "The signer reads",
}


@dataclass(frozen=True)
class Spoken:
    form: str = ""  # with its terms in brackets
    problem: str = ""
    text: str = ""  # as written, with the values that are known

    @property
    def marked(self) -> SafeString:
        return with_terms_marked(self.form)

    @property
    def terms(self) -> list[str]:
        return re.findall(r"\[(.*?)\]", self.form)


@dataclass(frozen=True)
class SpokenScript:
    steps: list[tuple[str, Spoken]]  # each with what kind of step it is
    warnings: list[str]


def preview(script: Script, organisation: Organisation, values: Mapping[str, str]) -> Spoken | SpokenScript:
    """A variable that has no value yet is shown by its name."""
    locale = locale_of(scripts.text_of(script), organisation)
    if scripts.is_statement(script):
        return _spoken(script[0].text, locale, values, MIN_WORDS)
    steps = [(_LABELS[step.kind], _spoken(step.text, locale, values, 1)) for step in script]
    return SpokenScript(steps, script_checks.warnings(script, organisation))


def sound_of(text: str, organisation: Organisation) -> bytes:
    """As a WAV file. Raises StatementError or ModelError."""
    named = _filled(text, {}, lambda name: name.replace("_", " "))
    return audio.to_wav(speaking.preview(named, locale_of(text, organisation)))


def locale_of(text: str, organisation: Organisation) -> str:
    return language_checks.locales_of_template(text, organisation.locale)[0]


def _spoken(written: str, locale: str, values: Mapping[str, str], min_words: int) -> Spoken:
    blanks = [name for name in variables.each_in(written) if not values.get(name)]
    text = _filled(written, values, lambda name: _STAND_IN)
    try:
        form = (
            spoken_form(read_text(text, locale)) if blanks else sending.spoken(text, min_words, locale=locale)
        )
    except StatementError as error:
        return Spoken(problem=str(error).replace(_STAND_IN, "…"))
    for name in blanks:
        form = form.replace(_STAND_IN, f"{{{{{name}}}}}", 1)
    return Spoken(form, text=_filled(written, values, lambda name: f"{{{{{name}}}}}"))


def _filled(text: str, values: Mapping[str, str], blank: Callable[[str], str]) -> str:
    blanks = {name: blank(name) for name in variables.each_in(text) if not values.get(name)}
    for name in blanks:
        text = variables.without_sign(text, name)
    return variables.fill_statement(text, {**values, **blanks})
