"""Setting what the call matched, and what the second hearing heard, against the statement."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from compliance.engine.statement import Part, Statement
from signatures.models import Attempt
from speech.transcript import Word

CONTEXT = 0.6  # seconds played on each side of a difference, since a word alone is hard to make out


@dataclass(frozen=True)
class Mark:
    text: str
    kind: str  # its style: "matched", "missed", "added", "differs", or "unchecked" for one that never counts
    start: float | None = None  # seconds into the recording
    end: float | None = None
    in_term: bool = False


def mark_up(statement: Statement, heard: Sequence[Word], missed_terms: Collection[int] = ()) -> list[Mark]:
    """The statement's parts in order, with any words that the caller added where they were said."""
    marks: list[Mark] = []
    position = 0
    for part, span in zip(
        statement.parts, _spans(statement.parts, [word.text for word in heard]), strict=True
    ):
        asked, in_term = " ".join(part.ways[0]), part.term is not None
        if span is None:
            counted = in_term or (
                not part.guessed and any(map(statement.vocabulary.is_content, part.ways[0]))
            )
            marks.append(Mark(asked, "missed" if counted else "unchecked", in_term=in_term))
            continue
        marks += _added(heard[position : span.start])
        said, position = heard[span.start : span.stop], span.stop
        kind = "missed" if part.term in missed_terms else "unchecked" if part.guessed else "matched"
        marks.append(Mark(" ".join(word.text for word in said), kind, said[0].start, said[-1].end, in_term))
    return marks + _added(heard[position:])


@dataclass(frozen=True)
class Comparison:
    attempt: Attempt
    written: list[Mark]
    heard: list[Mark]
    differences: list[Mark]


def compare(attempt: Attempt) -> Comparison:
    """What was written beside what the open recogniser heard, with the differences marked."""
    hearing = attempt.second_hearing
    assert hearing
    differences = attempt.differences
    changed = {index for each in differences for index in each["parts"]}

    def kind_of(start: float, end: float) -> str:
        return "differs" if any(d["start"] <= (start + end) / 2 <= d["end"] for d in differences) else ""

    return Comparison(
        attempt,
        [Mark(text, "differs" if index in changed else "") for index, text in enumerate(hearing["written"])],
        [Mark(w["text"], kind_of(w["start"], w["end"]), w["start"], w["end"]) for w in hearing["words"]],
        [Mark(d["cause"], "differs", max(0, d["start"] - CONTEXT), d["end"] + CONTEXT) for d in differences],
    )


def _added(words: Sequence[Word]) -> list[Mark]:
    return [Mark(word.text, "added", word.start, word.end) for word in words]


def _spans(parts: Sequence[Part], heard: list[str]) -> Iterator[range | None]:
    """Which heard words say each part. Those said in their usual way show where to look for the rest."""
    asked = [word for part in parts for word in part.ways[0]]
    blocks = SequenceMatcher(None, asked, heard, autojunk=False).get_matching_blocks()
    heard_at = {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
    starts = accumulate((len(part.ways[0]) for part in parts), initial=0)
    pinned = [
        _find(part.ways[:1], heard, heard_at[start], heard_at[start] + len(part.ways[0]))
        if start in heard_at
        and heard_at.get(start + len(part.ways[0]) - 1) == heard_at[start] + len(part.ways[0]) - 1
        else None
        for part, start in zip(parts, starts, strict=False)
    ]
    position = 0
    for index, part in enumerate(parts):
        limit = next((span.start for span in pinned[index + 1 :] if span), len(heard))
        span = _find(part.ways, heard, position, limit) if pinned[index] is None else pinned[index]
        position = span.stop if span else position
        yield span


def _find(ways: Sequence[tuple[str, ...]], heard: list[str], first: int, limit: int) -> range | None:
    for start in range(first, limit):
        for way in sorted(ways, key=len, reverse=True):
            if start + len(way) <= limit and tuple(heard[start : start + len(way)]) == way:
                return range(start, start + len(way))
    return None
