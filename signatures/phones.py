import re
from zoneinfo import ZoneInfo

import phonenumbers
from django.conf import settings
from phonenumbers import PhoneNumberFormat


def normalise(typed: str, country: str) -> str:
    """A phone number as people type it, in E.164. Raises ValueError for one that cannot exist."""
    if re.fullmatch(r"\d[.,]?\d*e\+?\d+", typed, re.IGNORECASE):
        raise ValueError(
            "A spreadsheet has rounded this number. Format its column as text, and type it again."
        )
    typed = re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", typed)  # a spreadsheet took it for a quantity
    typed = re.sub(r"^00(?!11)", "+", typed)  # most countries' way abroad; 0011 is Australia's
    try:
        number = phonenumbers.parse(typed, country)
    except phonenumbers.NumberParseException:
        raise ValueError("This is not a phone number.") from None
    if not phonenumbers.is_valid_number(number):
        raise ValueError(
            f"No such phone number can exist. Outside {country}, start with + and the country code."
        )
    if number.extension:
        raise ValueError("Sayso cannot ring or text an extension. Give a direct number, or none.")
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def time_zones_of(number: str) -> list[ZoneInfo]:
    """Every one that the number might be in, or the server's if that is not known."""
    from phonenumbers.timezone import UNKNOWN_TIMEZONE, time_zones_for_number  # a large table

    zones = time_zones_for_number(phonenumbers.parse(number)) if number else [UNKNOWN_TIMEZONE]
    return [ZoneInfo(settings.TIME_ZONE if zone == UNKNOWN_TIMEZONE else zone) for zone in zones]


def for_dialling(number: str, country: str) -> str:
    """A number as someone in this country would dial it. Anything else stays as it is."""
    try:
        return phonenumbers.format_out_of_country_calling_number(phonenumbers.parse(number), country)
    except phonenumbers.NumberParseException:
        return number
