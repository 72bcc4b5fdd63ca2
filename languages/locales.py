"""Language tags, and what differs between the countries that share a language."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Locale:
    tag: str
    name: str
    date_order: Literal["month-first", "day-first", "either"]
    decimal_mark: Literal[".", ","] = "."

    @property
    def country(self) -> str:
        return country_of(self.tag)

    def in_country_of(self, other: "Locale") -> "Locale":
        tag = f"{primary(self.tag)}-{other.country}"
        return replace(self, tag=tag, name=tag, date_order=other.date_order)


def primary(tag: str) -> str:
    """The "pt" of "pt-BR"."""
    return tag.partition("-")[0].lower()


def country_of(tag: str) -> str:
    return tag.rpartition("-")[2].upper() if "-" in tag else ""
