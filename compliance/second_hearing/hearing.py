"""The second hearing's front door."""

from compliance.engine.statement import Statement
from compliance.second_hearing.findings import SecondHearing
from compliance.second_hearing.judging import Judgement, shipped_classifiers
from compliance.second_hearing.transcription import Transcription, transcribe
from languages.en.vocabulary import VOCABULARY as ENGLISH
from speech.audio import Samples, silence
from speech.word_model import OpenModel, WordModel


def hear_again(
    statement: Statement, samples: Samples, open_model: OpenModel, word_model: WordModel | None
) -> SecondHearing:
    return compare(statement, transcribe(samples, statement.vocabulary, open_model, word_model))


def compare(statement: Statement, transcription: Transcription, *, strict: bool = False) -> SecondHearing:
    """A transcription does not depend on the statement, so one can be compared with many."""
    return Judgement(statement, transcription, strict=strict).hearing(
        shipped_classifiers(statement.vocabulary)
    )


def warm_up(open_model: OpenModel, word_model: WordModel | None) -> None:
    """Load the models, so that a worker's first reading does not wait for them."""
    transcribe(silence(1), ENGLISH, open_model, word_model)
