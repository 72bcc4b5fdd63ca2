"""Times of day."""

from compliance.engine.statement import Part, StatementError
from compliance.statements import numbers
from compliance.statements.locales import Locale
from compliance.statements.ways import Match, Ways, either, joined, rule, term


def _on_the_dial(hour: int, minute: int) -> Ways:
    this, coming = numbers.name(hour % 12 or 12), numbers.name(hour % 12 + 1)
    if minute == 0:
        return this, f"{this} o'clock"
    by_quarters = {
        15: joined(("quarter", "a quarter"), ("past", "after"), this),
        30: (f"half past {this}",),
        # "Quarter to twelve p.m." would put 11:45 a.m. in doubt.
        45: joined(("quarter", "a quarter"), "to", coming) if hour % 12 != 11 else (),
    }
    return either(joined(this, numbers.two_digits(minute)), by_quarters.get(minute, ()))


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
    return either(joined(_on_the_dial(hour, minute), halves), joined(("", "twelve"), named or ()))


def _impossible(match: Match) -> StatementError:
    return StatementError(f"“{match[0]}” is not a time of day. Write a ratio with “to”.")


@rule(r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::00)?)? ?(?P<half>[ap])(?:m\b|\. ?m\b\.?)")
def twelve_hour_time(match: Match, locale: Locale) -> list[Part]:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if not (1 <= hour <= 12 and minute < 60):
        raise _impossible(match)
    return term([_with_half_of_day(hour % 12 + 12 * (match["half"] in "pP"), minute)])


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
    return term([ways, *seconds])
