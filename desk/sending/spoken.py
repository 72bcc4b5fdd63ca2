"""What a signer will be asked to say, shown to the sender before anything goes out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.safestring import SafeString

from compliance.engine.statement import StatementError
from compliance.statements import spoken_form
from compliance.statements.parsing import MIN_WORDS, read_text
from partners.documents import language_checks, sending, variables
from telephony.page.content import with_terms_marked

_STAND_IN = "whatnot"  # a word that the reader knows, and that no statement has


@dataclass(frozen=True)
class Spoken:
    form: str = ""  # with its terms in brackets
    problem: str = ""

    @property
    def marked(self) -> SafeString:
        return with_terms_marked(self.form)

    @property
    def terms(self) -> list[str]:
        return re.findall(r"\[(.*?)\]", self.form)


def preview(statement: str, home: str, values: Mapping[str, str]) -> Spoken:
    """A variable that has no value yet is shown by its name."""
    blanks = [name for name in variables.each_in(statement) if not values.get(name)]
    for name in set(variables.amounts_in(statement)).intersection(blanks):
        statement = variables.without_sign(statement, name)
    text = variables.fill_statement(statement, {**values, **dict.fromkeys(blanks, _STAND_IN)})
    locale = language_checks.locales_of_template(statement, home)[0]
    try:
        form = (
            spoken_form(read_text(text, locale)) if blanks else sending.spoken(text, MIN_WORDS, locale=locale)
        )
    except StatementError as error:
        return Spoken(problem=str(error).replace(_STAND_IN, "…"))
    for name in blanks:
        form = form.replace(_STAND_IN, f"{{{{{name}}}}}", 1)
    return Spoken(form)
