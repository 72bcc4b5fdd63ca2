"""What a caller might say instead of the statement. A grammar without these hears what it expects."""

from compliance.engine.statement import Part
from languages.en.vocabulary import ASSENT, DISSENT, NUMBERS, OPTING, ORDINALS
from languages.vocabulary import word_set

REFUSALS = (
    "no",
    "nope",
    "nah",
    "stop",
    "cancel",
    "refuse",
    "decline",
    "disagree",
    *(f"{negation} {verb}" for negation in ("don't", "not") for verb in ("agree", "accept", "consent")),
    "don't want",
)
# Harmless, and known so that they are not taken for the nearest refusal.
HESITATIONS = ("um", "uh", "sorry")
COURTESIES = ("okay", "yes", "yeah", "thank you", "thanks")
ADDED_NEGATIONS = ("not", "never", "don't", "can't", "won't", "cannot", "do not", "did not")

NEGATED = {
    **{verb: f"{verb}n't" for verb in word_set("is are was were has have had does did could would should")},
    "do": "don't",
    "can": "can't",
    "will": "won't",
    "must": "mustn't",
    "ever": "never",
    "with": "without",
}
AFFIRMED = {negative: positive for positive, negative in NEGATED.items()} | {"cannot": "can"}

_FAMILIES = (
    NUMBERS,
    ORDINALS,
    word_set("january february march april may june july august september october november december"),
    word_set("monday tuesday wednesday thursday friday saturday sunday"),
    word_set("dollars cents pounds pence euros percent"),
    word_set("minutes hours days weeks months years"),
    word_set("minute hour day week month year"),
    word_set("business working calendar"),
    word_set("hourly daily weekly monthly quarterly yearly"),
    frozenset(f"{letter}." for letter in "abcdefghijklmnopqrstuvwxyz"),
)
_HALVES_OF_DAY = (("a.", "m."), ("p.", "m."))
# The commonest words of each side. Any other word in their place must fail by its poor fit.
_FOR = ("accept", "agree", "approve", "authorize", "choose", "confirm", "consent", "keep", "renew", "want")
_AGAINST = ("cancel", "decline", "deny", "disagree", "dispute", "refuse", "reject", "revoke", "withdraw")


def is_near_miss(word: str, rival: str) -> bool:
    """Such as fifteen and fifty, which differ in too little sound to give either much of a start."""
    return word[:3] == rival[:3]


def rivals_of(word: str) -> list[str]:
    """The words of the same kind: other numbers for a number, other months for a month."""
    return sorted(rival for family in _FAMILIES if word in family for rival in family - {word})


def rivals_in(part: Part, word: str) -> list[str]:
    """In a time of day, the letters of "a.m." can give way only to those of "p.m."."""
    if word.endswith(".") and any(way[0] in NUMBERS and way[-2:] in _HALVES_OF_DAY for way in part.ways):
        return {"a.": ["p."], "p.": ["a."]}.get(word, [])
    return rivals_of(word)


def opposites_of(word: str, previous: str) -> tuple[str, ...]:
    """The words that take the other side: "accept" for "decline", and "in" for the "out" of "opt out"."""
    if previous in OPTING:
        return {"in": ("out",), "into": ("out of",), "out": ("in",)}.get(word, ())
    if word in ASSENT:
        return _AGAINST
    return _FOR if word in DISSENT else ()
