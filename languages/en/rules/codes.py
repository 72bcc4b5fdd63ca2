"""Policy, account and phone numbers, postcodes, clause numbers and bare digits."""

import re

from languages.en import numbers
from languages.locales import Locale
from languages.parts import Part
from languages.writing.ways import (
    Match,
    Ways,
    either,
    follows,
    joined,
    kept_apart,
    led_by,
    part,
    precedes,
    rule,
    term,
)
from speech.asr.pronunciation import is_known

LABELS = (
    r"account|acct|a/c|policy|claim|case|ref|reference|member|customer|invoice|order|meter|serial|contract"
)
_AFTER_A_LABEL = (
    rf"(?:\b(?:{LABELS}|no|number|code|id|pin|zip|end(?:ing|s)(?: in)?"
    r"|ext|tel|phone)\.?|[#*•]|xx)(?: is|:|-)? ?"
)
_OPENING_DAYS = r"(?:days?|fri|sat|sun|m-f)\.?,? "  # before "9-5"
_CLOSING_TIME = r"-\d+(?::\d\d| ?[ap]\.?m\b)"  # after its 9
_SUFFIXES = {"x": ("times",), "A": ("amp", "amps"), "V": ("volt", "volts"), "W": ("watt", "watts")}
_MARKS = {"-": ("", "dash", "hyphen"), "/": ("", "slash", "stroke"), ".": ("point", "dot", "")}


def letter(character: str) -> Ways:
    return ("z.", "zed") if character in "zZ" else (f"{character.lower()}.",)


def spelled(letters: str) -> Ways:
    """Letter by letter, with every Z said alike."""
    names = " ".join(letter(character)[0] for character in letters)
    return either(names, names.replace("z.", "zed"))


def _few_digits(digits: str) -> Ways:
    """Up to four digits: singly, with "double" and "triple", or in pairs."""
    ways = joined(*map(numbers.digit, digits))
    for count, word in ((2, "double"), (3, "triple")):
        for start in range(len(digits) - count + 1):
            if len(set(digits[start : start + count])) == 1:
                before, after = digits[: start + 1], digits[start + count :]
                singly = [*map(numbers.digit, before + after)]
                ways = either(ways, joined(*singly[:start], word, *singly[start:]))
    if len(digits) == 4 and digits[::2] == digits[1::2]:
        ways = either(ways, joined("double", numbers.digit(digits[0]), "double", numbers.digit(digits[2])))
    if digits[0] != "0" and len(digits) > 1:
        value = int(digits)
        round_number = value % 100 == 0 and value % 1000 != 0
        ways = either(ways, numbers.name(value) if value < 100 else numbers.in_pairs(value))
        ways = either(ways, (f"{numbers.name(value // 100)} hundred",) * round_number)
    return ways


def digit_run(digits: str, locale: Locale) -> list[Ways]:
    if len(digits) <= 4:
        whole = numbers.cardinal(int(digits), locale) if digits[0] != "0" else []
        return [either(_few_digits(digits), *whole)]
    chunks = re.findall(r"(\d)\1\1|(\d\d?)", digits)
    return [_few_digits(pair or tripled * 3) for tripled, pair in chunks]


def _runs_on(way: str, following: str) -> bool:
    """40 then 21, said as "forty, two one", would be 421."""
    return way.endswith(("ty", "thousand")) and following.split()[0] in map(numbers.name, range(1, 10))


def _code(text: str, locale: Locale) -> list[Ways]:
    pieces: list[Ways] = []
    runs = re.findall(r"([-/.]?)([a-zA-Z]+|\d+)", text)
    for mark, run in runs:
        if len(runs) == 2 and re.fullmatch(r"[1-9]\d", run) and len(text) <= 8:  # 14A, I-95, 80/20
            new = [either(numbers.name(int(run)), _few_digits(run))]
        elif run.isdigit():
            new = digit_run(run, locale)
        elif len(run) >= 3 and is_known(run):
            new = [either(spelled(run), run.lower()) if len(run) == 3 else either(run.lower(), spelled(run))]
        elif 4 <= len(run) <= 8 and re.search("[aeiou]", run.lower()):
            new = [either(spelled(run), run.lower())]
        else:
            new = [*map(letter, run)]
        pieces += led_by(_MARKS.get(mark, ("",)), new)
    return kept_apart(pieces, _runs_on)


@rule(r"(?P<x>xx?)(?P<gap>\.? )?(?P<digits>\d{1,6})(?![\w%]|[.,/-]\w)")
def extension(match: Match, locale: Locale) -> list[Part]:
    """The x of "555-0100 x4417" or of "account x4417", which readers seldom say."""
    links: Ways
    if follows(match, r"\d{3}[ .-]\d{4},? ?\(?"):
        links = ("extension", "", "x.")
    elif follows(match, r"\b(?:ext\.?|extension|end(?:ing|s)(?: in| with)?) "):
        links = ("", "x.")
    elif (
        match["x"].islower() and not match["gap"] and len(match["digits"]) > 2 and not follows(match, r"\d ?")
    ):
        links = ("", "x.", "extension", "ending in", "ending")
    else:
        return []
    return term(led_by(links, digit_run(match["digits"], locale)))


@rule(
    r"(?:1[-.])?(?P<area>8(?:00|33|44|55|66|77|88)|900)[-.](?P<name>(?:\d{1,3}-?)?[a-z]{2}[a-z\d]*+(?:-[a-z\d]++)*+)"
)
def number_with_a_name(match: Match, locale: Locale) -> list[Part]:
    """As in 1-800-EXAMPLE."""
    long_distance = match.start("area") > match.start()
    if not (long_distance or match["name"].isupper()):  # "an 800-mile trip"
        return []
    area = _few_digits(match["area"])
    area = either(tuple(way for way in area if way.endswith("hundred")), area)
    runs = re.findall(r"\d{1,4}|[a-z]+", match["name"].lower())
    name = [_few_digits(run) if run.isdigit() else either(run, spelled(run)) for run in runs]
    return term([joined("one" * long_distance, area), *name])


@rule(r"[1-9]\d{0,3}(?:/[1-9]\d{0,3}){1,3}+(?![\w%]|[.,/-]\d)")
def slashed_numbers(match: Match, locale: Locale) -> list[Part]:
    """Limits of 100/300/50, or a split of 80/20. Without its slash, 20/5 would be twenty-five."""
    first, *rest = figures = [*map(int, match[0].split("/"))]
    if follows(match, _AFTER_A_LABEL) or any(figure % 5 for figure in figures) or rest == [5]:
        return []
    links = ("", "slash", "over", "thousand")
    pieces = [joined(either("slash" * (n == 5), links), numbers.cardinal(n, locale)[0]) for n in rest]
    return term([*numbers.cardinal(first, locale), *pieces[:-1], joined(pieces[-1], ("", "thousand"))])


@rule(r"(?:[x*•]{2,16}+[ -]?){1,4}+(?=\d)")
def hidden_digits(match: Match, locale: Locale) -> list[Part]:
    if follows(match, r"ending (?:in )?") or (match[0].isalpha() and len(match[0]) < 3):
        return []
    return [part(("ending in", "ending"))]


@rule(
    r"\+?(?:\(\d{1,5}\) ?|\d{1,6}[ .-] ?(?=[\d(]))"
    r"(?:\(\d{1,5}\) ?|\d{1,8}[ .-](?=\d)){0,6}\d{2,8}(?!(?!x\d)[\w%]|[.,/:-]\w)"
)
def grouped_digits(match: Match, locale: Locale) -> list[Part]:
    groups = re.findall(r"\d+", match[0])
    if sum(map(len, groups)) < 7 or (len(groups) == 2 and match[0][0] not in "+(0" and " " not in match[0]):
        return []
    pieces = _code(match[0].replace("(0)", "").replace(".", "-"), locale)
    return term(led_by(("plus", ""), pieces) if match[0][0] == "+" else pieces)


@rule(r"\d{1,3}(?:\.\d{1,3}){2,}+(?!\d)")
def clause(match: Match, locale: Locale) -> list[Part]:
    first, *rest = (numbers.cardinal(int(number), locale)[0] for number in match[0].split("."))
    return term([first, *(joined(("point", "dot"), ways) for ways in rest)])


@rule(r"(?P<low>0|[1-9]\d{0,3})(?=-(?P<high>[1-9]\d{0,3})(?!\d|[/-]\d))")
def start_of_range(match: Match, locale: Locale) -> list[Part]:
    low, high = int(match["low"]), int(match["high"])
    alike = high < 1000 or (low % 50 == high % 50 == 0) or 1900 <= low < high < 2100
    rising = low < high and alike and not (follows(match, _AFTER_A_LABEL) or precedes(match, r"-\d+ number"))
    hours = max(low, high) <= 12 and (precedes(match, _CLOSING_TIME) or follows(match, _OPENING_DAYS))
    return term([_bare_number(match, locale)]) if rising or hours else []


@rule(r"(?P<decade>(?:19|20)?[2-9]0)'?s\b", flags=0)
def decade(match: Match, locale: Locale) -> list[Part]:
    century, tens = divmod(int(match["decade"]), 100)
    return term([joined(numbers.name(century) if century else "", numbers.name(tens)[:-1] + "ies")])


def _bare_number(match: Match, locale: Locale) -> Ways:
    """Up to six digits that may be a count, a year or a code. What stands before them picks the usual way."""
    digits, value = match[0], int(match[0])
    counted = joined(*numbers.cardinal(value, locale))
    if len(digits) <= 4:
        singly = _few_digits(digits)
    else:
        singly = either(numbers.digits(digits), joined(*(ways[-1] for ways in _code(digits, locale))))
    if follows(match, _AFTER_A_LABEL) or (len(digits) > 4 and value % 100):
        return either(singly, counted)
    if match.string.startswith("(", match.end()):  # 401(k)
        return either(numbers.in_pairs(value), counted, singly)
    return either(numbers.year(value, locale) if 1900 <= value < 2100 else (), counted, singly)


@rule(r"[1-9]\d{0,5}(?![a-z\d]|[/-][a-z\d])")
def bare_number(match: Match, locale: Locale) -> list[Part]:
    return term([_bare_number(match, locale)])


@rule(
    r"(?=(?:[a-zA-Z]{1,12}+[/-]?){0,3}\d)[a-zA-Z\d]++(?:(?:[/-](?![a-z]{3})|(?<=\d)\.(?=\d))[a-zA-Z\d]++)*+",
    flags=0,
)
def code(match: Match, locale: Locale) -> list[Part]:
    if match[0] == "24/7":
        return term([("twenty four seven",)])
    if re.match(r"[A-Z]?[a-z]{3}", match[0]) and is_known(re.split(r"[^a-zA-Z]", match[0])[0]):
        return []  # a word with a number after it, as in "under-18"
    if re.fullmatch(r".*\ds", match[0]):  # "my W-2s"
        *pieces, last = _code(match[0][:-1], locale)
        return term([*pieces, either(tuple(map(_plural, last)), joined(last, "s."))])
    *pieces, last = _code(match[0], locale)
    measured = match[0][:-1].isdigit()  # "240V"
    return term([*pieces, either(last, _SUFFIXES.get(match[0][-1], ()) * measured)])


def _plural(number: str) -> str:
    return re.sub("y$", "ie", number) + ("es" if number.endswith("x") else "s")
