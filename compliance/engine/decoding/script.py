"""A statement as a graph: each path from the first node to the last is one right way to read it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from compliance.engine.statement import Part, Statement, Words
from languages.vocabulary import Vocabulary


class Slot(NamedTuple):
    """One word in one place."""

    text: str
    part: int
    source: int
    target: int


@dataclass(frozen=True)
class Script:
    """Node n lies before part n, and the nodes past the last part lie inside parts of several words."""

    statement: Statement
    slots: tuple[Slot, ...]
    leaving: dict[int, list[Slot]]

    @classmethod
    def of(cls, statement: Statement) -> "Script":
        inner: dict[tuple[int, Words], int] = {}  # ways that begin alike share their nodes
        slots: dict[Slot, None] = {}
        for index, part in enumerate(statement.parts):
            for way in part.ways:
                nodes = [
                    inner.setdefault((index, way[:length]), len(statement.parts) + 1 + len(inner))
                    for length in range(1, len(way))
                ]
                for word, source, target in zip(way, [index, *nodes], [*nodes, index + 1], strict=True):
                    slots[Slot(word, index, source, target)] = None
        leaving = defaultdict(list)
        for slot in slots:
            leaving[slot.source].append(slot)
        return cls(statement, tuple(slots), {**leaving, len(statement.parts): []})

    @property
    def vocabulary(self) -> Vocabulary:
        return self.statement.vocabulary

    @property
    def end(self) -> int:
        return len(self.statement.parts)

    def part_at(self, node: int) -> int:
        """The part that a node lies before or inside."""
        return node if node <= self.end else self.leaving[node][0].part

    def checked_stretches(self) -> list[tuple[int, int, int]]:
        """Each term's number, first node and last node.

        A guessed name splits its term and drops out, unless the term has nothing else to check.
        """
        stretches = []
        known = {part.term for part in self.statement.parts if not part.guessed}
        terms = [None if part.guessed and part.term in known else part.term for part in self.statement.parts]
        for term, group in groupby(enumerate(terms), lambda item: item[1]):
            indices = [index for index, _ in group]
            if term is not None:
                stretches.append((term, indices[0], indices[-1] + 1))
        return stretches

    @cached_property
    def digit_strings(self) -> dict[int, range]:
        """By part, the row of numbers outside any term that it belongs to. One among other words is none."""
        strings: dict[int, range] = {}
        for is_number, group in groupby(
            enumerate(self.statement.parts), lambda item: self._is_loose_number(item[1])
        ):
            indices = [index for index, _ in group]
            if is_number and len(indices) >= min(2, self.end):
                strings |= dict.fromkeys(indices, range(indices[0], indices[-1] + 1))
        return strings

    def _is_loose_number(self, part: Part) -> bool:
        return part.term is None and self.vocabulary.numbers.issuperset(part.ways[0])
