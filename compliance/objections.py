"""What a signer may have taken back in the parts of a call that the signature does not rest on."""

from collections.abc import Iterator
from datetime import timedelta
from math import ceil

from django.conf import settings
from django.utils import timezone

import languages
from compliance.engine.listening import DEFAULT_MIN_SHARE
from compliance.interview import asides
from compliance.interview.findings import Span
from compliance.interview.hearing import Recognisers
from compliance.statements.parsing import read_text
from languages.answers import Answer
from signatures.background.jobs import NotYetError
from signatures.models import Attempt, Call, Signature, Step
from signatures.scripts import NO, RECITALS, StepKind
from signatures.services import steps
from signatures.services.preconditions import UNWILLING
from signatures.services.sealing import RECORDING_WAIT
from signatures.services.steps import TakenStep, Taking
from signatures.storage import files
from speech import audio
from speech.word_model import OpenModel

NOT_RECORDED = "The recording of the whole call was lost, so what was said between turns was not heard."

_CHECKED_BY_WORDS = (Step.STATEMENT, Step.PHRASE, Step.TERM, Step.ANSWER, Step.DIGITS)


def find_objections(signature: Signature, model: OpenModel) -> list[str]:
    """Reasons for review."""
    if not (call := signature.signed_in):
        return []
    taking = steps.taking_in(call, signature)
    failed = _failed_turns(taking)
    if not (failed or call.between_turns):
        return []
    vocabulary = languages.of(signature.locale).vocabulary
    hear = Recognisers(vocabulary, signature.signer_name, DEFAULT_MIN_SHARE, settings.SAYSO_WORD_MODEL, model)
    between = _between_turns(signature, call, taking, hear) if call.between_turns else []
    return [*between, *_in_failed_turns(failed, taking, signature.locale, hear)]


def _between_turns(signature: Signature, call: Call, taking: Taking, hear: Recognisers) -> list[str]:
    """Only the recording of the whole call holds this, and it is stored at hang-up."""
    if call.recording is None:
        assert signature.signed_at
        if (left := signature.signed_at + RECORDING_WAIT - timezone.now()) > timedelta():
            raise NotYetError(left)  # the recording's arrival queues a job sooner
        return [NOT_RECORDED]
    sound = audio.decode_channels(files.read(call.recording), ceil(call.recording.seconds) + 1).sound
    prompts = [each["at"] for each in call.timeline if "played" in each]
    answered_no = [
        Span(each.completed.start, each.completed.end)
        for each in taking.steps
        if each.completed and _took_a_no(each)
    ]
    stretches = [Span(*each) for each in call.between_turns]
    return list(asides.objections(sound, prompts, stretches, answered_no, hear))


def _failed_turns(taking: Taking) -> list[Attempt]:
    """Those that the call only asked for again, once there was something to take back.

    After a refusal that the call did hear, the signer has been asked whether to go on.
    """
    done = [each.done_at for each in taking.steps if each.done_at]
    return [
        turn
        for turn in taking.turns
        if turn.step in _CHECKED_BY_WORDS
        and not (turn.accepted or turn.reason in UNWILLING)
        and any(moment < turn.created_at for moment in done)
    ]


def _in_failed_turns(turns: list[Attempt], taking: Taking, locale: str, hear: Recognisers) -> Iterator[str]:
    by_number: dict[int | None, TakenStep] = {each.step.number: each for each in taking.steps}
    for turn in turns:
        words = [word.text for word in hear.words_in(audio.decode(files.read(turn.recording)))]
        taken = None if turn.step == Step.DIGITS else by_number.get(turn.script_step)
        if taken and _took_a_no(taken) and hear.vocabulary.answers.meaning_of(words) is Answer.NO:
            continue
        recited = read_text(taken.step.text, locale).words if taken and taken.step.kind in RECITALS else ()
        if said := asides.objection_in(words, hear.vocabulary, recited):
            asked = f"step {taken.step.number}" if taken else "the fresh digits"
            yield f'In a failed try at {asked}, the caller may have objected: "{said}".'


def _took_a_no(taken: TakenStep) -> bool:
    return taken.step.kind == StepKind.YES_OR_NO and taken.answer == NO
