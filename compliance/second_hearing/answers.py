"""The second hearing of an answer: a yes or a no, a name, today's date, or anything at all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

import languages
from compliance.engine.statement import Part, Statement, StatementError
from compliance.second_hearing.findings import Difference, SecondHearing
from compliance.second_hearing.hearing import compare
from compliance.second_hearing.transcription import Transcription
from compliance.statements.parsing import read_text
from languages.language import Language
from languages.vocabulary import Vocabulary
from speech.transcript import Transcript, Word

_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|IV)\.?$")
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
    """A signer may leave out a middle name, or say one that the sender left out or gave as an initial."""
    words = _SUFFIX.sub("", name).split()
    has_middle_name = any(len(word.rstrip(".")) > 1 for word in words[1:-1])
    try:
        ways = [read_text(way, locale) for way in dict.fromkeys((name, " ".join(words)))]
        by_custom = [read_text(way, locale) for way in _by_first_surname(words, languages.of(locale))]
        short = read_text(" ".join(words[:1] + words[1:][-1:]), locale)
    except StatementError:
        nothing = Statement((), languages.of(locale).vocabulary)
        return _as_heard(transcription, nothing, (_throughout(transcription, name, ""),))

    def is_middle_name(difference: Difference) -> bool:
        is_inside = difference.parts.start > 0 and difference.parts.stop < len(short.parts)
        is_negative = not short.vocabulary.meanings.negatives.isdisjoint(difference.said.split())
        return is_inside and not (difference.written or is_negative or has_middle_name)

    in_full = _best(_expecting(name, way, _against(way, transcription)) for way in ways)
    if in_full.hearing.differences:
        in_short = _against(short, transcription)
        if all(map(is_middle_name, in_short.differences)):
            return _expecting(name, short, replace(in_short, differences=()))
        for way in by_custom:
            if not (hearing := _against(way, transcription)).differences:
                return _expecting(name, way, hearing)
    return in_full


def _by_first_surname(words: list[str], language: Language) -> list[str]:
    """The name without its second surname, and then without its middle names too."""
    names, small_words = [""], language.vocabulary.small_words
    for word in words:  # "de la Cruz" is one name
        names[-1] = f"{names[-1]} {word}".strip()
        if word.lower() not in small_words:
            names.append("")
    names = [name for name in names if name]
    if not language.has_two_surnames or not names[2:] or len(names[-2].rstrip(".")) == 1:
        return []
    return list(dict.fromkeys((" ".join(names[:-1]), f"{names[0]} {names[-2]}")))


def hear_date(transcription: Transcription, days: Sequence[date], locale: str) -> HeardAnswer:
    """Any of `days` will do, in any usual way of saying it, with or without the year."""
    vocabulary = languages.of(locale).vocabulary
    numbers = sum(word.text in vocabulary.numbers | vocabulary.ordinals for word in transcription.words)
    return _best(
        _expecting(day.isoformat(), way, _against(way, transcription))
        for day in days
        for way in _ways_of_saying(day, locale, needs_year=numbers > _NUMBERS_IN_A_DAY)
    )


def _best(heard: Iterable[HeardAnswer]) -> HeardAnswer:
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
    hearing = compare(expected, transcription, strict=True)
    lead_ins = expected.vocabulary.answers.lead_ins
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
