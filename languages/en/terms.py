"""The terms that are typed in words: numbers, dates, assent and refusal."""

from languages.en import numbers
from languages.en.rules.abbreviations import CONTRACTIONS
from languages.en.rules.dates import MONTHS
from languages.en.rules.units import COUNTED, PERIODS, UNIT_IN_WORDS
from languages.en.vocabulary import ASSENT, DISSENT, OPTING, ORDINALS
from languages.writing.conventions import FIGURE
from languages.writing.ways import any_of

_COUNT = any_of([*map(numbers.name, [*range(20), *range(20, 100, 10)]), "hundred", *numbers.SCALES[1:]])
_NTH = any_of(ORDINALS)
_MONTH = any_of(MONTHS)
_UNIT = f"{UNIT_IN_WORDS} "
_NUMBER = rf"(?:oh |double |triple )*{_COUNT} (?:(?:and |point |oh |double |triple )*{_COUNT} )*(?:oh )*"
_FRACTION = r"(?:and )?(?:a |one )?(?:half|quarter) |(?:and three )?(?:quarters|thirds|fourths) "
_HOW_OFTEN = r"(?:bi |semi )?(?:hourly|daily|weekly|fortnightly|monthly|quarterly|yearly|annually)"
_DAY = rf"(?:twenty |thirty )?{_NTH} "
_NEGATED = any_of(way for short, ways in CONTRACTIONS.items() if "n't" in short for way in (short, *ways))
_STANCE = rf"(?:{any_of(ASSENT | DISSENT)}|{any_of(OPTING)} (?:in|into|out))"
_PRONOUN_ONE = "".join(rf"(?<!\b{word} )" for word in ("no", "any", "the", "this", "that", "which", "each"))
_AFTER_AN_AMOUNT = "(?:" + "|".join(f"(?<={word} )" for word in sorted({FIGURE, *COUNTED})) + ")"

TERMS_IN_WORDS = (
    r"(?<!\S)(?:"
    rf"(?:(?:i|we) )?(?:(?:{_NEGATED}|do|not|hereby|also) ){{0,3}}{_STANCE} "
    r"|non [a-z']+ "
    rf"|{_MONTH} (?:the )?{_DAY}(?:{_NUMBER})?|{_DAY}of {_MONTH} (?:{_NUMBER})?"
    rf"|(?:{_COUNT} (?:and )?)*{_NTH} (?:{_UNIT})?|last (?=(?:\w+ )?day ){_UNIT}"
    rf"|(?:(?!one )|{_PRONOUN_ONE}|(?=one {_COUNT})){_NUMBER}(?:{_FRACTION})?"
    rf"(?:{_UNIT}(?:and {_NUMBER}(?:cents?|pence) )?)?"
    rf"|{FIGURE} {_UNIT}"
    rf"|{_AFTER_AN_AMOUNT}(?:per {_UNIT}|an? {any_of(PERIODS)} |{_HOW_OFTEN} )"
    r")"
)
