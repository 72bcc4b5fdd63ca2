"""From a statement as a partner types it to every usual way of saying it. No Django here."""

from compliance.statements.parsing import parse_statement
from compliance.statements.spoken import parse_spoken, spoken_form

__all__ = ["parse_spoken", "parse_statement", "spoken_form"]
