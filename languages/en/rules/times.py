"""Times of day."""

from languages.en import numbers
from languages.en.rules.codes import spelled
from languages.en.rules.dates import CALENDAR_NAME
from languages.locales import Locale
from languages.parts import Part, StatementError
from languages.writing.ways import Match, Ways, any_of, either, follows, joined, led_by, part, rule, term

_ZONES = {"E": "eastern", "C": "central", "M": "mountain", "P": "pacific"}
_SEASONS: dict[str, Ways] = {"": (), "S": ("standard time", "standard"), "D": ("daylight time", "daylight")}
_AFTER_A_DATE = rf"(?:\d/\d\d?|[/ -]\d{{4}}|-\d\d-\d\d|{CALENDAR_NAME}(?: \d\d?(?:st|nd|rd|th)?)?),?[ T]\(?"


def _time(match: Match, pieces: list[Ways]) -> list[Part]:
    """Readers put an "at" between a date and a time, and it must not pass for an "eight" added to either."""
    return term(led_by(("", "at"), pieces) if follows(match, _AFTER_A_DATE) else pieces)


def _on_the_dial(hour: int, minute: int) -> Ways:
    this, coming = numbers.name(hour % 12 or 12), numbers.name(hour % 12 + 1)
    if minute == 0:
        return this, f"{this} o'clock"
    from_the_hour = {
        15: joined(("quarter", "a quarter"), ("past", "after"), this),
        **{past: joined(numbers.name(past), "past", this) for past in (5, 10, 20, 25)},
        30: (f"half past {this}",),
        # "Quarter to twelve p.m." would put 11:45 a.m. in doubt.
        45: joined(("quarter", "a quarter"), "to", coming) if hour % 12 != 11 else (),
    }
    return either(joined(this, numbers.two_digits(minute)), from_the_hour.get(minute, ()))


def _with_half_of_day(hour: int, minute: int) -> Ways:
    if hour < 12:
        halves: Ways = ("a. m.", "in the morning")
    else:
        halves = (
            "p. m.",
            *["in the afternoon"] * (hour < 18),
            *["in the evening", "at night"] * (hour >= 17),
        )
    named = {(0, 0): "midnight", (12, 0): "noon"}.get((hour, minute))
    ways = either(joined(_on_the_dial(hour, minute), halves), joined(("", "twelve"), named or ()))
    if hour == 0 and 0 < minute <= 30:
        minutes = joined(numbers.name(minute), ("minute" if minute == 1 else "minutes", ""))
        return either(
            ways, joined({15: "quarter", 30: "half"}.get(minute, minutes), ("past", "after"), "midnight")
        )
    return ways


def _impossible(match: Match) -> StatementError:
    return StatementError(f"“{match[0]}” is not a time of day. Write a ratio with “to”.")


@rule(r"12(?::00)? (?P<name>noon|midnight)\b")
def noon_or_midnight(match: Match, locale: Locale) -> list[Part]:
    return _time(match, [joined(("twelve", "", "twelve o'clock"), match["name"].lower())])


@rule(rf"(?P<zone>{any_of(_ZONES)})(?P<season>[SD]?)T\b", flags=0)
def time_zone(match: Match, locale: Locale) -> list[Part]:
    ways = either(
        joined(_ZONES[match["zone"]], either(_SEASONS[match["season"]], "time", "")), spelled(match[0])
    )
    return [part(ways)] * follows(match, r"(?:\d ?[ap]\.?m\.?|:\d\d|noon|midnight),? \(?")


@rule(r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::00)?)? ?(?P<half>[ap])(?:m\b|\. ?m\b\.?)")
def twelve_hour_time(match: Match, locale: Locale) -> list[Part]:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if not (1 <= hour <= 12 and minute < 60):
        raise _impossible(match)
    return _time(match, [_with_half_of_day(hour % 12 + 12 * (match["half"] in "pP"), minute)])


@rule(r"(?P<hour>\d++):(?P<minute>\d++)(?::(?P<second>\d\d)\b)?")
def clock_time(match: Match, locale: Locale) -> list[Part]:
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    if len(match["minute"]) != 2 or max(minute, second) > 59 or (hour, minute) > (24, 0):
        raise _impossible(match)
    if len(match["hour"]) == 1 or 10 <= hour <= 12:  # morning or evening: it does not say
        ways = _on_the_dial(hour, minute)
        ways = ways if minute else ways[::-1]
    else:
        hours = numbers.two_digits(hour) if hour else ("zero zero", "oh oh", "zero")
        minutes = numbers.two_digits(minute) if minute else ("hundred", "hundred hours", "o'clock")
        morning = _on_the_dial(hour, minute) if 0 < hour < 10 else ()
        ways = either(_with_half_of_day(hour % 24, minute), joined(hours, minutes), morning)
    seconds = [either(f"and {numbers.name(second)} seconds", numbers.two_digits(second))] if second else []
    return _time(match, [ways, *seconds])
