"""The fields of its PDF that a template fills, and the places that it keeps for signers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from partners.documents import variables
from partners.documents.drafts import FilledTemplate, TemplateDraft, sentence
from partners.models import Template
from signatures.errors import InvalidError
from signatures.evidence.pdf import pdfs
from signatures.places import FieldValues, Places
from signatures.scripts import Script


def checked(draft: TemplateDraft, script: Script, pdf: bytes) -> list[Places]:
    """Refuse now what no values could mend, and find the places once for all of its documents."""
    secrets = {name for step in script for name in variables.each_in(step.secret)}
    values: dict[str, str | bool | None] = {}
    for name, value in draft.fields.items():
        try:
            used = variables.each_in(variables.check(str(value)))
        except ValueError as error:
            raise InvalidError(f"fields.{name}", sentence(str(error))) from None
        if given_away := secrets.intersection(used):
            raise InvalidError(
                f"fields.{name}", f"{{{{{given_away.pop()}}}}} is a secret, so no field can show it."
            )
        values[name] = None if used else value
    signers = {f"places.{index}": (each.places(), script) for index, each in enumerate(draft.places)}
    return pdfs.prepare(pdf, values, signers).places


def values_of(template: Template, given: Mapping[str, str]) -> dict[str, str | bool]:
    return {
        name: variables.fill(value, given) if isinstance(value, str) else value
        for name, value in template.fields.items()
    }


def refusals(template: Template, filled: FilledTemplate, values: FieldValues) -> Iterator[InvalidError]:
    """One for each value that sending would refuse."""
    left = dict(values)
    while left:
        try:
            return pdfs.check_values(template, left)
        except InvalidError as error:
            del left[error.field.removeprefix("fields.")]
            yield _blamed(error, template, filled)
    return None


@contextmanager
def blaming_variables(template: Template, filled: FilledTemplate) -> Iterator[None]:
    try:
        yield
    except InvalidError as error:
        raise _blamed(error, template, filled) from error


def _blamed(error: InvalidError, template: Template, filled: FilledTemplate) -> InvalidError:
    """The sender wrote the variable, and not the field that it fills."""
    group, _, field = error.field.partition(".")
    if (
        group != "fields"
        or field in filled.fields
        or not (used := variables.each_in(str(template.fields.get(field))))
    ):
        return error
    longest = max(used, key=lambda name: len(filled.variables.get(name, filled.signers[0].name)))
    return InvalidError(
        "signers.0.name" if longest == variables.SIGNERS_NAME else f"variables.{longest}", str(error)
    )
