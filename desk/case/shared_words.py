"""Words that two calls have in common. Voices are easiest to tell apart when they say the same thing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from speech.transcript import Word

MOST_PAIRS = 8
MOST_WORDS = 4
LONGEST_PAUSE = 0.4
SHORTEST = 0.14  # seconds: anything briefer is heard as a click

Turn = tuple[UUID, Sequence[Word]]  # a recording, and the words heard in it


@dataclass(frozen=True)
class Clip:
    recording: UUID
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def overlaps(self, other: "Clip") -> bool:
        return self.recording == other.recording and self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Pair:
    text: str
    ours: Clip
    theirs: Clip

    @property
    def seconds(self) -> float:
        return min(self.ours.seconds, self.theirs.seconds)


def shared_words(ours: Sequence[Turn], theirs: Sequence[Turn]) -> list[Pair]:
    """The longest phrases said in both, longest first, with no sound used twice."""
    mine, other = _phrases(ours), _phrases(theirs)
    candidates = [Pair(text, mine[text], other[text]) for text in mine if text in other]
    chosen: list[Pair] = []
    for pair in sorted(candidates, key=lambda pair: -pair.seconds):
        if len(chosen) == MOST_PAIRS or pair.seconds < SHORTEST:
            break
        if not any(pair.ours.overlaps(each.ours) or pair.theirs.overlaps(each.theirs) for each in chosen):
            chosen.append(pair)
    return chosen


def _phrases(turns: Sequence[Turn]) -> dict[str, Clip]:
    """Each run of words, where it was said most slowly."""
    clips = defaultdict(list)
    for recording, words in turns:
        for first in range(len(words)):
            for last in range(first, min(first + MOST_WORDS, len(words))):
                unspelt = not (words[last].checked and words[last].text[0].isalpha())
                if unspelt or (last > first and words[last].start - words[last - 1].end > LONGEST_PAUSE):
                    break
                text = " ".join(word.text for word in words[first : last + 1])
                clips[text].append(Clip(recording, words[first].start, words[last].end))
    return {text: max(each, key=lambda clip: clip.seconds) for text, each in clips.items()}
