"""The second hearing of an answer: a yes or a no, a name, today's date, or anything at all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

import languages
from compliance.engine.statement import Part, Statement, StatementError
from compliance.second_hearing.findings import Difference, SecondHearing
from compliance.second_hearing.hearing import compare
from compliance.second_hearing.transcription import Transcription
from compliance.statements.parsing import read_text
from languages.vocabulary import Vocabulary
from speech.transcript import Transcript, Word

_NUMBERS_IN_A_DAY = 2  # "twenty first". With more than these, a year was said too.


@dataclass(frozen=True)
class HeardAnswer:
    expected: Statement  # whose parts the differences index
    hearing: SecondHearing
    value: str  # what was expected if that was said, and otherwise the transcript


def hear_yes_or_no(transcription: Transcription, answer: str, vocabulary: Vocabulary) -> HeardAnswer:
    """`answer` is what the call took it for. Anything more, or a question, is not that answer."""
    words = transcription.words
    is_question = any(word.open.printed.endswith("?") for word in words)
    agrees = vocabulary.answers.meaning_of([word.text for word in words]) == answer and not is_question
    said = " ".join(word.open.printed for word in words).lower().rstrip(".")
    differences = () if agrees else (_throughout(transcription, answer, said),)
    return _as_heard(transcription, Statement((Part(((answer,),)),), vocabulary), differences)


def hear_anything(transcription: Transcription, vocabulary: Vocabulary) -> HeardAnswer:
    """Only an outright refusal is a difference. A bare "no" may be the very answer that was wanted."""
    said = _transcript(transcription).text
    refusals = (each for each in vocabulary.competitors.refusals if " " in each or each in vocabulary.dissent)
    refusal = next((each for each in refusals if f" {each} " in f" {said} "), None)
    differences = (_throughout(transcription, "", refusal),) if refusal else ()
    return _as_heard(transcription, Statement((), vocabulary), differences)


def hear_name(transcription: Transcription, name: str, locale: str) -> HeardAnswer:
    """A signer may say a middle name that the sender left out, or gave only as an initial."""
    try:
        expected = read_text(name, locale)
    except StatementError:
        nothing = Statement((), languages.of(locale).vocabulary)
        return _as_heard(transcription, nothing, (_throughout(transcription, name, ""),))

    def is_middle_name(difference: Difference) -> bool:
        parts, negatives = difference.parts, expected.vocabulary.meanings.negatives
        is_inside = parts.start > 0 and parts.stop < len(expected.parts)
        is_initial = len(difference.written.rstrip(".")) <= 1
        return is_inside and is_initial and negatives.isdisjoint(difference.said.split())

    hearing = _against(expected, transcription)
    differences = tuple(each for each in hearing.differences if not is_middle_name(each))
    return _expecting(name, expected, replace(hearing, differences=differences))


def hear_date(transcription: Transcription, days: Sequence[date], locale: str) -> HeardAnswer:
    """Any of `days` will do, in any usual way of saying it, with or without the year."""
    vocabulary = languages.of(locale).vocabulary
    numbers = sum(word.text in vocabulary.numbers | vocabulary.ordinals for word in transcription.words)
    heard = [
        _expecting(day.isoformat(), way, _against(way, transcription))
        for day in days
        for way in _ways_of_saying(day, locale, needs_year=numbers > _NUMBERS_IN_A_DAY)
    ]
    return min(heard, key=lambda each: len(each.hearing.differences))


def _ways_of_saying(day: date, locale: str, *, needs_year: bool) -> Iterator[Statement]:
    yield read_text(day.isoformat(), locale)
    local = languages.locale(locale)
    first, second = (
        (day.day, day.month) if local and local.date_order == "day-first" else (day.month, day.day)
    )
    with suppress(StatementError):  # where figures could be either of two dates
        yield (in_figures := read_text(f"{first:02}/{second:02}/{day.year}", locale))
        if not needs_year and in_figures.parts[1:]:
            yield replace(in_figures, parts=in_figures.parts[:-1])


def _against(expected: Statement, transcription: Transcription) -> SecondHearing:
    hearing, lead_ins = compare(expected, transcription), expected.vocabulary.answers.lead_ins
    differences = tuple(
        each
        for each in hearing.differences
        if each.written or not (each.said and lead_ins.issuperset(each.said.split()))
    )
    return replace(hearing, differences=differences)


def _expecting(value: str, expected: Statement, hearing: SecondHearing) -> HeardAnswer:
    return HeardAnswer(expected, hearing, hearing.transcript.text if hearing.differences else value)


def _as_heard(
    transcription: Transcription, expected: Statement, differences: tuple[Difference, ...]
) -> HeardAnswer:
    transcript = _transcript(transcription)
    hearing = SecondHearing(transcription.recogniser.name, transcript, differences, is_plain=not differences)
    return HeardAnswer(expected, hearing, transcript.text)


def _transcript(transcription: Transcription) -> Transcript:
    return Transcript(
        tuple(Word(word.text, *transcription.times(word.frames)) for word in transcription.words)
    )


def _throughout(transcription: Transcription, written: str, said: str) -> Difference:
    times = transcription.times(range(len(transcription.frames.speech)))
    return Difference(written, said, range(1 if written else 0), *times)
