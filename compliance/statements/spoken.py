"""The spoken form: plain words, with terms in brackets."""

from itertools import groupby, pairwise

from compliance.engine.statement import Part, Statement
from compliance.statements.brackets import without_brackets
from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.vocabulary import Vocabulary


def spoken_form(statement: Statement) -> str:
    runs = []
    for term, parts in groupby(statement.parts, key=lambda part: part.term):
        words = " ".join(word for part in parts for word in part.ways[0])
        runs.append(words if term is None else f"[{words}]")
    return " ".join(runs)


def parse_spoken(marked_text: str, vocabulary: Vocabulary = ENGLISH) -> Statement:
    """A statement that is already in spoken form: each word stands as it is, and only brackets make terms."""
    text, brackets = without_brackets(marked_text)
    edges = [0, *(edge for span in brackets for edge in (span.start, span.stop)), len(text)]
    return Statement(
        tuple(
            Part(((word,),), place // 2 if place % 2 else None, guessed=not vocabulary.is_known(word))
            for place, (start, stop) in enumerate(pairwise(edges))
            for word in vocabulary.split(text[start:stop])
        ),
        vocabulary,
    )
