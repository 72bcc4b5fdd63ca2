"""What differs between the countries whose English Sayso reads."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Locale:
    name: str
    date_order: Literal["month-first", "day-first", "either"]
    says_and: bool  # "one hundred and five" is the usual form, though both are accepted everywhere


LOCALES = {
    "en-US": Locale("English (United States)", "month-first", says_and=False),
    "en-CA": Locale("English (Canada)", "either", says_and=False),
    "en-GB": Locale("English (United Kingdom)", "day-first", says_and=True),
    "en-IE": Locale("English (Ireland)", "day-first", says_and=True),
    "en-AU": Locale("English (Australia)", "day-first", says_and=True),
    "en-NZ": Locale("English (New Zealand)", "day-first", says_and=True),
}
