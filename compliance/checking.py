"""The second hearing of one signature, as a worker runs it."""

from dataclasses import replace
from datetime import date
from uuid import UUID
from zoneinfo import ZoneInfo

from django.conf import settings

import languages
from compliance.engine.statement import Statement, StatementError
from compliance.objections import find_objections
from compliance.second_hearing import answers
from compliance.second_hearing.findings import Difference, SecondHearing
from compliance.second_hearing.hearing import hear_again
from compliance.second_hearing.transcription import transcribe
from compliance.statements import parse_spoken
from compliance.statements.parsing import read_text
from signatures import log_context, phones
from signatures.background.jobs import Lease
from signatures.models import Attempt, HearingOutcome, Signature, Step
from signatures.scripts import CLOSED_QUESTIONS, RECITALS, StepKind
from signatures.services import hearings, preconditions, steps
from signatures.services.steps import TakenStep
from signatures.storage import files
from speech import audio
from speech.word_model import OpenModel

NO_MODEL = "The open model is not installed, so the words were not heard a second time."
DAMAGED = "The recording has changed since it was stored, so the words were not heard a second time."
UNREADABLE = "A phrase could not be read, so its words were not heard a second time."
GAVE_UP = "The second hearing kept failing for a technical reason, so the words were not heard again."


def check_words(lease: Lease) -> None:
    signature = Signature.objects.get(pk=lease.subject)
    if signature.second_hearing != HearingOutcome.QUEUED:
        return
    log_context.call_id.set(str(signature.signed_in_id))
    if settings.SAYSO_OPEN_MODEL is None:
        _finish_unheard(lease, NO_MODEL)
        return
    try:
        objections = find_objections(signature, settings.SAYSO_OPEN_MODEL)
        reports = _hear(signature, settings.SAYSO_OPEN_MODEL)
    except files.DamagedFileError:  # no retry can mend that
        _finish_unheard(lease, DAMAGED)
        return
    except StatementError as error:  # a phrase that is compared by sound was never read before
        _finish_unheard(lease, f"{UNREADABLE} {error}")
        return
    with lease.finishing():
        hearings.record_hearing(signature.pk, reports, objections)


def give_up(signature_id: UUID) -> None:
    hearings.record_no_hearing(signature_id, GAVE_UP)


def _finish_unheard(lease: Lease, reason: str) -> None:
    with lease.finishing():
        hearings.record_no_hearing(lease.subject, reason)


def _hear(signature: Signature, model: OpenModel) -> dict[UUID, hearings.HearingReport]:
    wanted = preconditions.turns_to_hear_again(signature)
    reports: dict[UUID, hearings.HearingReport] = {}
    for taken in steps.taken(signature):
        if turns := [turn for turn in taken.attempts if turn in wanted]:
            hear = _hear_recital if taken.step.kind in RECITALS else _hear_answer
            reports |= hear(taken, turns, signature, model)
    for turn in wanted:
        if turn.step == Step.DIGITS:
            digits = parse_spoken(turn.asked, languages.of(signature.locale).vocabulary)
            reports[turn.pk] = _report(digits, _hear_turn(turn, digits, model))
    return reports


def _hear_recital(
    taken: TakenStep, turns: list[Attempt], signature: Signature, model: OpenModel
) -> dict[UUID, hearings.HearingReport]:
    reading = taken.reading
    assert reading
    retaken = _terms_retaken(reading, [turn for turn in turns if turn.step == Step.TERM])
    asked, heard = {}, {}
    for turn in turns:
        text = _asked_in(turn, taken, signature)
        asked[turn] = text.term(retaken[turn]) if turn in retaken else text
        heard[turn] = _hear_turn(turn, asked[turn], model)
    for retake, term in retaken.items():
        if not heard[retake].differences:
            heard[reading] = _without_differences_in(term, asked[reading], heard[reading])
    return {turn.pk: _report(asked[turn], heard[turn]) for turn in turns}


def _asked_in(turn: Attempt, taken: TakenStep, signature: Signature) -> Statement:
    if turn.step != Step.PHRASE_BY_SOUND:
        return read_text(turn.asked if turn.step == Step.PHRASE else taken.step.text, signature.locale)
    language = signature.signer.language
    if languages.find(language):
        return read_text(turn.asked, languages.locale_for(language, signature.locale))
    vocabulary = languages.vocabulary_of(language)
    assert vocabulary
    return parse_spoken(turn.asked, vocabulary)


def _hear_answer(
    taken: TakenStep, turns: list[Attempt], signature: Signature, model: OpenModel
) -> dict[UUID, hearings.HearingReport]:
    [turn], locale = turns, signature.locale
    samples, vocabulary = audio.decode(files.read(turn.recording)), languages.of(locale).vocabulary
    transcription = transcribe(samples, vocabulary, model, settings.SAYSO_WORD_MODEL)
    if taken.step.kind in CLOSED_QUESTIONS and taken.answer:
        heard = answers.hear_yes_or_no(transcription, taken.answer, vocabulary)
    elif taken.step.kind == StepKind.NAME:
        heard = answers.hear_name(transcription, signature.signer_name, locale)
    elif taken.step.kind == StepKind.TODAY:
        heard = answers.hear_date(transcription, _days_of(turn, signature), locale)
    else:
        heard = answers.hear_anything(transcription, vocabulary)
    return {turn.pk: replace(_report(heard.expected, heard.hearing), answer=heard.value)}


def _days_of(turn: Attempt, signature: Signature) -> list[date]:
    """The date while the call lasted, here and wherever the signer's number might be."""
    zones = [*phones.time_zones_of(signature.signer.phone), ZoneInfo(settings.TIME_ZONE)]
    call = turn.call
    moments = (call.recorded_at,) if call.recorded_at else (turn.created_at, call.created_at)
    return list(dict.fromkeys(moment.astimezone(zone).date() for zone in zones for moment in moments))


def _terms_retaken(reading: Attempt, retakes: list[Attempt]) -> dict[Attempt, int]:
    """The number of the term that each repeats. The call asks for those that were missed, in order."""
    missed = ((number, term["text"]) for number, term in enumerate(reading.terms) if not term["heard"])
    return {retake: next(number for number, text in missed if text == retake.asked) for retake in retakes}


def _hear_turn(turn: Attempt, statement: Statement, model: OpenModel) -> SecondHearing:
    samples = audio.decode(files.read(turn.recording))
    return hear_again(statement, samples, model, settings.SAYSO_WORD_MODEL)


def _without_differences_in(term: int, statement: Statement, hearing: SecondHearing) -> SecondHearing:
    inside = {index for index, part in enumerate(statement.parts) if part.term == term}

    def is_inside(difference: Difference) -> bool:
        # A word added at the term's edge, such as a "not", is nothing that its retake could take back.
        return inside.issuperset(difference.parts or (difference.parts.start - 1, difference.parts.start))

    return replace(hearing, differences=tuple(each for each in hearing.differences if not is_inside(each)))


def _report(statement: Statement, hearing: SecondHearing) -> hearings.HearingReport:
    return hearings.HearingReport(
        hearing.recogniser,
        written=[" ".join(part.ways[0]) for part in statement.parts],
        words=[
            {"text": word.text, "start": word.start, "end": word.end} for word in hearing.transcript.words
        ],
        differences=[
            vars(each) | {"parts": list(each.parts), "cause": each.cause} for each in hearing.differences
        ],
        is_plain=hearing.is_plain,
    )
