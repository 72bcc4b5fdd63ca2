"""Times of day."""

from languages.es import numbers
from languages.es.numbers import Form
from languages.locales import Locale
from languages.parts import Part, StatementError
from languages.writing.ways import Match, Ways, either, follows, joined, led_by, rule, term

_HOURS = r"(?P<hours> ?(?:horas|hrs?|hs|h)\b)"
# The hours that each part of the day may hold. An hour is usually given to the first that has it.
_PARTS_OF_DAY = {
    "de la mañana": range(1, 12),
    "del mediodía": range(12, 13),
    "de la tarde": range(12, 20),
    "de la noche": (0, *range(19, 24)),
    "de la madrugada": range(7),
    "del día": range(11, 13),
}


def _time(match: Match, ways: Ways) -> list[Part]:
    after_a_date = follows(match, r"(?:\d/\d\d?|[/ -]\d{4}|-\d\d-\d\d),?[ T]")
    return term(led_by(("", "a las", "a la"), [ways]) if after_a_date else [ways])


def _hour(hour: int) -> str:
    return numbers.name(hour, Form.FEMININE)


def _minutes(minute: int) -> Ways:
    return either(joined(("y", "con"), numbers.name(minute)), numbers.as_typed(f"{minute:02}"))


def _on_the_dial(hour: int, minute: int) -> Ways:
    this, coming = _hour(hour % 12 or 12), _hour(hour % 12 + 1)
    if minute == 0:
        return this, f"{this} en punto"
    ways = joined(this, either({15: "y cuarto", 30: "y media"}.get(minute, ()), _minutes(minute)))
    # "Doce menos cuarto p. m." would put 11:45 a. m. in doubt.
    if minute not in (35, 40, 45, 50, 55) or hour % 12 == 11:
        return ways
    left = ("cuarto", "un cuarto", "quince") if minute == 45 else (numbers.name(60 - minute),)
    article = "la" if coming == "una" else "las"
    return either(ways, joined(coming, "menos", left[0]), joined(left, "para", article, coming))


def _with_part_of_day(hour: int, minute: int) -> Ways:
    parts = [part for part, hours in _PARTS_OF_DAY.items() if hour in hours]
    ways = joined(_on_the_dial(hour, minute), either(*parts, "a eme" if hour < 12 else "pe eme"))
    return either(ways, {(0, 0): "medianoche", (12, 0): "mediodía"}.get((hour, minute), ()))


def _impossible(match: Match) -> StatementError:
    return StatementError(f"“{match[0]}” is not a time of day. Write a ratio with “a”.")


@rule(r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::00)?)? ?(?P<half>[ap])(?:m\b|\. ?m\b\.?)")
def twelve_hour_time(match: Match, locale: Locale) -> list[Part]:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if not (1 <= hour <= 12 and minute < 60):
        raise _impossible(match)
    return _time(match, _with_part_of_day(hour % 12 + 12 * (match["half"] in "pP"), minute))


@rule(rf"(?P<hour>\d++)(?P<mark>[:.])(?P<minute>\d++)(?::(?P<second>\d\d)\b)?{_HOURS}?")
def clock_time(match: Match, locale: Locale) -> list[Part]:
    # "A las 15.30 h" is a time, while "1.50 horas" is a length of time.
    if match["mark"] == "." and not (match["hours"] and follows(match, r"\blas? ")):
        return []
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    if len(match["minute"]) != 2 or max(minute, second) > 59 or (hour, minute) > (24, 0):
        raise _impossible(match)
    hours = either(_hour(hour), numbers.as_typed(match["hour"]))
    if minute:
        in_figures = joined(hours, either(numbers.as_typed(match["minute"]), _minutes(minute)), ("", "horas"))
        in_full = joined(hours, "horas", ("", "y", "con"), numbers.name(minute, Form.MASCULINE), "minutos")
        ways = either(in_figures, in_full)
    else:
        ways = joined(hours, ("hora" if hour == 1 else "horas", "", "cero cero", "en punto"))
    if 0 < hour <= 12:
        ways = either(_on_the_dial(hour, minute), ways)
    if match["hours"] or match["hour"][0] == "0" or hour > 12:  # only then is the half of the day known
        ways = either(ways, _with_part_of_day(hour % 24, minute))
    seconds = joined(("y", "con"), numbers.name(second, Form.MASCULINE), "segundos") if second else ""
    return _time(match, joined(ways, seconds))


@rule(r"(?<=\bla )1(?![\w%º°ª]|[.,:/-]\S)")
def one_o_clock(match: Match, locale: Locale) -> list[Part]:
    return term([("una", "uno")]) if follows(match, r"\b(?:a|de|desde|hasta) la ") else []
