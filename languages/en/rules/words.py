"""Words, names, initials, abbreviations, addresses on the internet and the signs between them."""

import re

from languages.en import numbers
from languages.en.rules.abbreviations import (
    ABBREVIATIONS,
    ALTERNATIVES,
    CONTRACTIONS,
    DOTTED,
    INITIALISMS,
    SYMBOLS,
)
from languages.en.rules.codes import LABELS, digit_run, letter, spelled
from languages.en.rules.dates import CALENDAR_NAME
from languages.en.rules.places import STREET_NAME
from languages.en.rules.units import PERIODS, UNITS
from languages.en.vocabulary import ASSENT, DISSENT, NEGATIONS, SMALL_WORDS
from languages.locales import Locale
from languages.parts import Part
from languages.writing.forms import INTERNET_ADDRESS, ROMAN
from languages.writing.layout import LIST_NUMBER
from languages.writing.ways import (
    Match,
    Ways,
    among_capitals,
    any_of,
    either,
    follows,
    joined,
    part,
    precedes,
    rule,
    term,
)
from speech.asr.pronunciation import is_known

_NEGATIVE_CONTRACTIONS = {
    full: short for short, ways in CONTRACTIONS.items() if short in NEGATIONS for full in ways
}
_HEADINGS = r"\b(?:part|section|schedule|title|chapter|article|class|annex|appendix|exhibit|phase|tier|type) "
_LETTERED = rf"{_HEADINGS}|\b(?:plan|option|band|form|unit|flat|block|grade|group|category|attachment) "
_IN_ADDRESSES: dict[str, Ways | str] = {
    ".": "dot",
    "@": "at",
    "_": "underscore",
    "-": ("dash", "hyphen"),
    "+": "plus",
    "/": "slash",
}
_AMOUNT_AHEAD = r"(?=[$£€]?\.?\d)"


def _plain(written: str) -> Part:
    lower = written.lower()
    if is_known(lower):
        return part(either(lower, CONTRACTIONS.get(lower, ())))
    if not re.search("[aeiouy]", lower) and lower.isalpha() and len(lower) <= 6:
        return part(spelled(lower), guessed=not written.isupper())
    return part(lower, guessed=True)


@rule(rf"{LIST_NUMBER}(?P<number>\d+)")
def list_number(match: Match, locale: Locale) -> list[Part]:
    """Some readers say it and some do not, so it is no term."""
    return [part(numbers.name(int(match["number"])))]


@rule(INTERNET_ADDRESS)
def internet_address(match: Match, locale: Locale) -> list[Part]:
    parts = []
    for piece in re.findall(r"[a-z]+|\d+|.", match[0].lower().split("://")[-1]):
        if piece.isalpha():
            said = piece if len(piece) > 2 and piece != "www" else spelled(piece)
            ways = either(said, (piece,) * (len(piece) == 2), spelled(piece) if len(piece) == 3 else ())
            parts.append(part(ways, guessed=said == piece and not is_known(piece)))
        else:
            parts += map(part, digit_run(piece, locale) if piece.isdigit() else [_IN_ADDRESSES[piece]])
    return parts


@rule(r"no(?P<plural>s)?(?P<stop>\.)?:? ?(?=#?[a-z]{0,6}[ /-]?\d)")
def number_sign(match: Match, locale: Locale) -> list[Part]:
    """In "no 5% fee" and "I said no. On 4 May", it is a refusal."""
    labelled = follows(match, rf"\b(?:{LABELS}|phone|card|insurance|security|flat|item|licen[cs]e) ")
    code_next = re.match(r"#?(?:[A-Z]{1,6}[ /-]?)?\d", match.string[match.end() : match.end() + 9])
    apart = not match[0].isalpha() or labelled
    return [part("numbers" if match["plural"] else "number")] * bool(
        apart and code_next and (labelled or match["stop"])
    )


@rule(rf"(?P<short>{any_of(ABBREVIATIONS)})(?:(?<=/)|(?![a-z\d'])\.?)|(?P<dotted>{any_of(DOTTED)})\.")
def abbreviation(match: Match, locale: Locale) -> list[Part]:
    if match["dotted"]:
        is_acronym = match["dotted"].isupper() and not among_capitals(match)
        return [] if is_acronym else [part(DOTTED[match["dotted"].lower()])]
    written, ways = match["short"], ABBREVIATIONS[match["short"].lower()]
    name_next = re.match(" ?[A-Z]", match.string[match.end() : match.end() + 2])
    if written == "inc" or (
        written.lower() in ("dr", "st") and name_next and not follows(match, STREET_NAME)
    ):
        ways = ways[::-1]
    return [part(either(ways, spelled(written) if written.isupper() and written.isalpha() else ()))]


@rule(r"(?P<one>[a-z]++)(?: ?/ ?(?P<other>[a-z]++)| ?\((?P<aside>[a-z]++)\))")
def alternatives(match: Match, locale: Locale) -> list[Part]:
    one, other = match["one"].lower(), (match["other"] or match["aside"]).lower()
    paired = [one, other] in ALTERNATIVES or [other, one] in ALTERNATIVES
    return [part((one, other, f"{one} {other}", f"{one} or {other}"))] * paired


@rule(r"(?:[a-z]\.){1,6}[a-z](?![a-z\d'])\.?")
def dotted_initials(match: Match, locale: Locale) -> list[Part]:
    return [part(spelled(match[0].replace(".", "")))]


@rule(rf"{any_of(ROMAN)}(?![\w'])", flags=0)
def roman_numeral(match: Match, locale: Locale) -> list[Part]:
    value = ROMAN.index(match[0]) + 1
    # In "for my part I agree", it is the signer.
    if follows(match, _HEADINGS) and (value > 1 or follows(match, r"(?-i:[A-Z][a-z]+) ")):
        return term([either(numbers.name(value), spelled(match[0]))])
    if len(match[0]) == 1:
        return []
    return [part((f"the {numbers.name(value, 'ordinal')}", numbers.name(value), *spelled(match[0])))]


@rule(rf"(?<=\(){any_of(numeral.lower() for numeral in ROMAN)}(?=\))", flags=0)
def small_roman_numeral(match: Match, locale: Locale) -> list[Part]:
    """The number of an item in a list. Directly after a figure or a letter, it is part of a citation."""
    ways = either(numbers.name(ROMAN.index(match[0].upper()) + 1), spelled(match[0]))
    return term([ways]) if follows(match, r"[\d)]\(") else [part(ways)]


@rule(r"[a-z](?![a-z'])")
def single_letter(match: Match, locale: Locale) -> list[Part]:
    if follows(match, r"[\d)] ?\(") or (match[0].isupper() and match[0] != "I" and follows(match, _LETTERED)):
        return [] if match[0] == "A" and among_capitals(match) else term([letter(match[0])])
    if match[0] == "x" and follows(match, r"\d ?"):
        return [part((*SYMBOLS["×"], "x."))]
    initial = match[0].isupper() and match.string.startswith(".", match.end())
    return [part(letter(match[0]))] if initial or match[0] not in "aAiI" else []


@rule(r"(?P<word>[a-z]{2,}+)\((?P<ending>e?s|ies|ren)\)")
def optional_plural(match: Match, locale: Locale) -> list[Part]:
    singular, ending = match["word"].lower(), match["ending"].lower()
    plural = (singular.removesuffix("y") if ending == "ies" else singular) + ending
    return [part((singular, plural), guessed=not is_known(singular))]


@rule(rf"{any_of(_NEGATIVE_CONTRACTIONS)}(?![\w'])")
def negated_verb(match: Match, locale: Locale) -> list[Part]:
    short = _NEGATIVE_CONTRACTIONS[match[0].lower()]
    return [part(either(match[0].lower(), CONTRACTIONS[short], short))]


@rule(
    rf"(?<=[^\W_]|[%¢])/(?P<unit>{any_of(UNITS)})(?![a-z\d])"
    rf"|(?:(?<=per )|(?<=/\d\d )|(?<=/\d\d\d ))(?P<named>{any_of(UNITS)})(?![a-z\d']|\.[a-z])"
)
def rate(match: Match, locale: Locale) -> list[Part]:
    """A unit with no number of its own: "$5/mo", "per kWh", "300/300 Mbps"."""
    count = 1 if match["unit"] or follows(match, "per ") else 2
    unit = UNITS[(match["unit"] or match["named"]).lower()].after(count)
    if match["named"]:
        in_full = is_known(match["named"]) and match["named"].lower().startswith(unit[0][:4])
        return [] if in_full else [part(unit)]
    return term([joined(("per", "an" if unit == ("hour",) else "a", "each"), unit)])


@rule(rf"per(?= (?:{any_of(PERIODS - {'annum'})}|kwh|kilowatt|therm|gallon|mile|unit)\b)|/(?=[a-z]{{3}})")
def per(match: Match, locale: Locale) -> list[Part]:
    """As in "per month", or the slash of "$20/visit"."""
    is_per = match[0] != "/" or follows(match, r"[$£€][\d,.]+")
    return [part(("per", "a", "an", "each"))] * is_per


@rule(r"(?P<letters>[A-Z]{2,6})(?P<plural>'?s)?(?![a-zA-Z'])", flags=0)
def acronym(match: Match, locale: Locale) -> list[Part]:
    letters, lower, shouted = match["letters"], match[0].lower(), among_capitals(match)
    spelling = tuple(
        way[:-1] + ".'s" if match["plural"] and way[-1] == "." else way for way in spelled(letters)
    )
    if match[0] in INITIALISMS:
        ways = INITIALISMS[match[0]]
        return [part(ways[::-1] if shouted and lower in SMALL_WORDS else ways)]
    if is_known(lower):
        ordinary = shouted or len(letters) > 4 or lower in NEGATIONS | ASSENT | DISSENT | SMALL_WORDS
        return [] if ordinary else [part(either(lower, spelling))]
    if not re.search("[AEIOUY]", letters):
        return [part(spelling)]
    ways = either(lower, spelling) if shouted or len(letters) > 4 else either(spelling, lower)
    return [part(ways, guessed=True)]


@rule(r"non(?!sense|chalant)(?=(?P<rest>[a-z]{4,}+))")
def negating_prefix(match: Match, locale: Locale) -> list[Part]:
    """Reads "nonsmoker" as "non-smoker", so that its "non" must be heard."""
    return [part("non")] * is_known(match["rest"])


@rule(r"[a-z]++(?:'[a-z]++)*+")
def word(match: Match, locale: Locale) -> list[Part]:
    joined_words = re.findall("[A-Z]?[a-z']+", match[0])  # "BrightWater"
    if not is_known(match[0]) and "".join(joined_words) == match[0] and all(map(is_known, joined_words)):
        return [*map(_plain, joined_words)]
    if is_known(match[0]) and follows(match, "[a-z]/"):  # "spouse/partner"
        return [part(joined(("", "or", "slash"), match[0].lower()))]
    return [_plain(match[0])]


@rule(r"""(?<=\d)(?:'(?= ?\d)|")""")
def foot_or_inch(match: Match, locale: Locale) -> list[Part]:
    if match[0] == "'":
        return [part(("foot", "feet"))]
    closes_a_quotation = match.string.count('"', 0, match.start()) % 2
    return [] if closes_a_quotation else [part(("inches", "inch"))]


@rule(r"- ?| - | -(?=[a-z])")
def range_dash(match: Match, locale: Locale) -> list[Part]:
    named = rf"{CALENDAR_NAME}|noon\b|midnight\b"
    opened = follows(match, rf"\d(?: ?(?:%|[ap]\.?m\.?|st|nd|rd|th)|[km])?|{named}")
    closed = precedes(match, rf"{_AMOUNT_AHEAD}|{named}|present\b")
    return [part(("to", "through", "until", "dash"))] * (opened and closed)


@rule(rf"(?<![^ (])-{_AMOUNT_AHEAD}")
def minus(match: Match, locale: Locale) -> list[Part]:
    return term([("minus", "negative")])


@rule(rf"{any_of(SYMBOLS)}|[<>]=?(?= ?[$£€]?\d)")
def symbol(match: Match, locale: Locale) -> list[Part]:
    if match[0] == "#" and follows(match, r"\b(?:no\.?|number):? ?"):
        return []
    comparisons = {"<": ("less than", "under"), ">": ("more than", "greater than", "over")}
    return [part((SYMBOLS | comparisons | {"<=": SYMBOLS["≤"], ">=": SYMBOLS["≥"]})[match[0]])]
