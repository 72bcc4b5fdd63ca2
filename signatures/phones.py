import phonenumbers


def normalise(typed: str, country: str) -> str:
    """A phone number as people type it, in E.164. Raises ValueError for one that cannot exist."""
    try:
        number = phonenumbers.parse(typed, country)
    except phonenumbers.NumberParseException:
        raise ValueError("This is not a phone number.") from None
    if not phonenumbers.is_valid_number(number):
        raise ValueError(
            f"No such phone number can exist. Outside {country}, start with + and the country code."
        )
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
