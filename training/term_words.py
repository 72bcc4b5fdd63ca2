"""The words from which the usual default terms are built, so that each can be recorded once."""

from string import ascii_lowercase

from languages.en import numbers
from languages.en.rules.codes import letter
from languages.en.rules.dates import MONTHS
from languages.en.rules.units import CURRENCIES, UNITS
from languages.en.vocabulary import ASSENT
from languages.vocabulary import word_set

_SIMPLE_NUMBERS = [*range(20), *range(20, 100, 10)]
_UNITS = [*UNITS.values(), *(currency.main for currency in CURRENCIES.values())]
_PHRASES = [
    *(numbers.name(number, kind) for number in _SIMPLE_NUMBERS for kind in ("cardinal", "ordinal")),
    *(f"{scale} {scale}th" for scale in ("hundred", *numbers.SCALES[1:])),
    *(numbers.fraction(above, below)[0] for below in numbers.DENOMINATORS for above in (1, below - 1)),
    *(numbers.name(tens)[:-1] + "ies" for tens in range(20, 100, 10)),
    *(unit.after(count)[0] for unit in _UNITS for count in (1, 2)),
    *(letter(character)[0] for character in ascii_lowercase),
    *MONTHS,
    *(word for word in ASSENT if not word.endswith(("ed", "ing"))),
    "agreed cancel decline deny disagree refuse reject revoke waive withdraw opt in out",
    "last business working calendar consecutive monthly payments annum",
    "i we do not don't hereby also",
    "and the of to per point oh minus plus o'clock seconds extension noon",
]

TERM_WORDS = word_set(" ".join(_PHRASES))
