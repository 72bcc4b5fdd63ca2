"""What a sheet's headings mean."""

import re
from collections.abc import Sequence

from partners.documents.drafts import MAX_SIGNERS

REQUIRED = ("external_id", "name")
NAME_PARTS = ("first_name", "middle_name", "last_name")
# Headings are compared without their case, spaces and punctuation.
_SIGNER_FIELDS = {
    **dict.fromkeys(("externalid", "id"), "external_id"),
    **dict.fromkeys(("name", "fullname"), "name"),
    **dict.fromkeys(
        ("phone", "phonenumber", "telephone", "tel", "mobile", "mobilenumber", "mobilephone"), "phone"
    ),
    **dict.fromkeys(("email", "emailaddress"), "email"),
    **dict.fromkeys(("firstname", "givenname", "givennames", "forename", "forenames", "first"), "first_name"),
    **dict.fromkeys(("middlename", "middlenames", "middleinitial"), "middle_name"),
    **dict.fromkeys(("lastname", "surname", "familyname", "last"), "last_name"),
    "language": "language",
    "requirepassphrase": "require_passphrase",
    "requirecallback": "require_callback",
}
_DOCUMENT_ID = ("documentid", "documentexternalid")


def fields_of(heading: str, variables: Sequence[str]) -> list[str]:
    """The paths in a drafts.FilledTemplate that a column fills. A signer's detail can be a variable too."""
    key = _key(heading)
    exact = [name for name in variables if name == heading.lower()]
    fields = [f"variables.{name}" for name in exact or variables if _key(name) == key]
    if metadata := re.fullmatch(r"metadata[.:_ ]\s*(.+)", heading, re.IGNORECASE):
        fields.append(f"metadata.{metadata[1].lower()}")
    elif key in _DOCUMENT_ID:
        fields.append("external_id")
    elif signer := re.fullmatch(r"(?:signer(\d{0,2}))?([a-z]+)(\d{0,2})", key):
        number = int(signer[1] or signer[3] or 1)
        if signer[2] in _SIGNER_FIELDS and 1 <= number <= MAX_SIGNERS:
            fields.append(f"signers.{number - 1}.{_SIGNER_FIELDS[signer[2]]}")
    return fields


def fields_under(headings: Sequence[str], variables: Sequence[str]) -> list[list[str]]:
    """Each column's. A name's parts count only where there are a first and a last, and no whole name."""
    fields = [fields_of(heading, variables) for heading in headings]
    found = {field for each in fields for field in each}

    def is_used(field: str) -> bool:
        person = person_with_part(field)
        has_both = {f"{person}.first_name", f"{person}.last_name"} <= found
        return not person or (has_both and f"{person}.name" not in found)

    return [list(filter(is_used, each)) for each in fields]


def person_with_part(field: str) -> str | None:
    """`signers.0`, for a part of the first signer's name."""
    person, _, detail = field.rpartition(".")
    return person if person.startswith("signers.") and detail in NAME_PARTS else None


def required_fields(variables: Sequence[str]) -> list[str]:
    return [*(f"signers.0.{name}" for name in REQUIRED), *(f"variables.{name}" for name in variables)]


def heading_of(field: str) -> str:
    """The usual heading of the column that fills this path."""
    match field.split(".", 2):
        case ["signers", index, name]:
            return name if index == "0" else f"{name} {int(index) + 1}"
        case ["variables", name]:
            return name
        case ["external_id"]:
            return "document_id"
    return field


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
