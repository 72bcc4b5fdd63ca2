"""What the word check and the second hearing must know of a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from languages.answers import Answers
from languages.interviews import Interviews
from languages.parts import Words
from speech import MODELS
from speech.asr.letter_sounds import Phones
from speech.neural.dictation import Dictation

WordSet = frozenset[str]


def word_set(words: str) -> WordSet:
    return frozenset(words.split())


@dataclass(frozen=True)
class Competitors:
    """What a caller might say instead of the statement. A grammar without these hears what it expects."""

    refusals: Words = ()
    negations: Words = ()  # that a reader might add, the plainest first
    # Harmless, and known so that they are not taken for the nearest refusal.
    hesitations: Words = ()
    courtesies: Words = ()
    families: tuple[WordSet, ...] = ()  # the words of each are one another's rivals in a term
    # The commonest words of each side. Any other word in their place must fail by its poor fit.
    assenting: Words = ()
    dissenting: Words = ()
    added_numbers: Words = ()  # that could run into a number,
    added_to_ordinals: Words = ()  # or come before an ordinal
    shared_start: int = 3  # letters, which make two rivals a near miss
    forms: Mapping[str, str] = field(default_factory=dict)  # each has the rivals of its usual form
    negated: Mapping[str, str] = field(default_factory=dict)  # "can't" for "can"
    affirmed: Mapping[str, str] = field(default_factory=dict)
    particles: Mapping[Words, Words] = field(default_factory=dict)  # "out" for the end of "opt in"
    negative_particle: str | None = None  # without which a term is its opposite: "non" in "non-smoker"
    halves_of_day: tuple[Words, ...] = ()  # in letters, which then have no other rivals


@dataclass(frozen=True)
class Meanings:
    """Which departures from a statement the second hearing forgives, and which reverse it."""

    negatives: WordSet
    negative_prefixes: Words = ()
    asides: WordSet = frozenset()  # a reader may add these freely
    interchangeable: tuple[WordSet, ...] = ()  # small words that are said for one another


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    code: str
    dictation: Dictation
    split: Callable[[str], list[str]]  # a text's words, in lower case
    pronunciations: Callable[[str], tuple[Phones, ...]]  # in the acoustic model's phones
    is_known: Callable[[str], bool]  # whether the pronunciations are more than a guess
    small_words: WordSet  # readers swallow and skip these, so they are not counted
    negations: WordSet
    meanings: Meanings
    has_own_phones: bool = False  # only the acoustic model's own language has: the others borrow them
    rescorer: Path = MODELS / "acoustic" / "rescorer.onnx"
    # A language that is heard only after the call needs none of the rest.
    accented: Callable[[str], list[Phones]] = lambda word: []  # further pronunciations, less usual
    competitors: Competitors = field(default_factory=Competitors)
    assent: WordSet = frozenset()
    dissent: WordSet = frozenset()
    numbers: WordSet = frozenset()
    ordinals: WordSet = frozenset()
    digits: Words = ()  # from 0 to 9
    answers: Answers = field(default_factory=Answers)
    interviews: Interviews = field(default_factory=Interviews)
    other_digits: Mapping[str, Words] = field(default_factory=dict)  # "oh" for "zero"

    def is_content(self, word: str) -> bool:
        return word not in self.small_words

    def sounds(self, word: str) -> tuple[Phones, ...]:
        """Of a word as Whisper writes it: a lone letter may be said by its name."""
        return (
            self.pronunciations(f"{word}.") if len(word) == 1 and word.isalpha() else ()
        ) + self.pronunciations(word)

    def rivals_of(self, word: str) -> list[str]:
        """The words of the same kind: other numbers for a number, other months for a month."""
        word = self.competitors.forms.get(word, word)
        families = (family for family in self.competitors.families if word in family)
        return sorted(rival for family in families for rival in family - {word})

    def is_near_miss(self, word: str, rival: str) -> bool:
        """Such as fifteen and fifty, which differ in too little sound to give either much of a start."""
        letters = self.competitors.shared_start
        return word[:letters] == rival[:letters]

    def opposites_of(self, word: str, previous: str) -> Words:
        """The words that take the other side: "accept" for "decline", "in" for the "out" of "opt out"."""
        if word in self.assent:
            return self.competitors.dissenting
        if word in self.dissent:
            return self.competitors.assenting
        return self.competitors.particles.get((previous, word), ())

    # A recogniser process is sent a copy, which is still the same language.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and other.code == self.code

    def __hash__(self) -> int:
        return hash(self.code)

    def __repr__(self) -> str:
        return f"<Vocabulary {self.code}>"
