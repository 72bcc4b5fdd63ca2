"""Signing a document, from consent to signature."""

from collections.abc import Callable
from dataclasses import replace

from signatures.models import Manner, Speaker
from signatures.models.calls import FRESH
from signatures.scripts import CLOSED_QUESTIONS, OPEN_QUESTIONS, StepKind, is_statement
from telephony.dialogue import questions
from telephony.dialogue.actions import Flow, KeepAttempt, NoteAsides, Say, Sign
from telephony.dialogue.callback import offer_callback
from telephony.dialogue.consent import ask_consent
from telephony.dialogue.context import PlayedStep, SigningContext
from telephony.dialogue.fresh import fresh_turn, hear_fresh
from telephony.dialogue.passphrases import require_passphrase
from telephony.dialogue.reading import hear_statement
from telephony.dialogue.repeating import hear_phrases
from telephony.dialogue.turns import UNWILLING, OutOfTries, StartOver, Turns, menu, stop_if_refused
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Prompt

TakeStep = Callable[[Turns, PlayedStep, SigningContext, bool], Flow[Manner]]


def sign(context: SigningContext) -> Flow[CallOutcome]:
    stop_if_refused(context.status)
    if context.must_be_rung:
        return (yield from offer_callback())
    if context.naming:
        yield from Say(context.naming)
    speaker, may_check_voice = yield from ask_consent(context)
    if context.needs_passphrase:
        if not may_check_voice:
            raise CallOver(CallOutcome.NEEDS_PASSPHRASE)
        yield from require_passphrase()
    if not may_check_voice:
        context = replace(context, own_words=None)
    manner, doubted = yield from (hear_signature(context) if speaker else take_keypad_assent(context))
    if not is_statement(tuple(each.step for each in context.script)):
        yield from NoteAsides()
    stop_if_refused((yield from Sign(manner)))
    for_review = doubted or speaker != Speaker.SIGNER or manner == Manner.SENT_TO_AUDITOR
    return CallOutcome.SIGNED_FOR_REVIEW if for_review else CallOutcome.SIGNED


def hear_signature(context: SigningContext) -> Flow[tuple[Manner, bool]]:
    """The manner, and whether a check was left in doubt. The record counts the tries."""
    if any(each.step.kind in CLOSED_QUESTIONS for each in context.script):
        yield from Say((Prompt.EXPLAIN_ANSWERS,))
    again = False
    while True:
        turns = Turns()
        manner = yield from walk_script(turns, context, hear_step, again=again)
        try:
            if not turns.for_auditor:
                yield from hear_fresh(turns, context)
        except StartOver:
            again = True
            continue
        if not turns.for_auditor:
            return manner, turns.doubted
        yield from hear_fresh_for_auditor(turns, context)
        return Manner.SENT_TO_AUDITOR, True


def walk_script(
    turns: Turns, context: SigningContext, take: TakeStep, *, again: bool = False
) -> Flow[Manner]:
    """A caller who refuses a step and then thinks better of it hears again the notices that led up to it."""
    script, place, manner = context.script, 0, Manner.SCRIPTED
    while place < len(script):
        turns.script_step, doubted = script[place].step.number, turns.doubted
        try:
            manner = yield from take(turns, script[place], context, again)
        except OutOfTries:
            yield from turns.offer_auditor()
        except StartOver:
            turns.doubted, again = doubted, True
            while place and script[place - 1].step.kind == StepKind.SAY:
                place -= 1
            continue
        place, again = place + 1, False
    return manner if is_statement(tuple(each.step for each in script)) else Manner.SCRIPTED


def hear_step(turns: Turns, played: PlayedStep, context: SigningContext, again: bool) -> Flow[Manner]:
    step = played.step
    if played.statement:
        request = Prompt.ASK_STATEMENT_AGAIN if again else Prompt.ASK_STATEMENT
        return (yield from hear_statement(turns, played, context, request))
    if played.phrases:
        return (yield from hear_phrases(turns, played.phrases, context))
    if step.kind in CLOSED_QUESTIONS:
        yield from questions.ask_yes_or_no(turns, step, context)
    elif step.kind in OPEN_QUESTIONS:
        yield from questions.ask_open_question(turns, step)
    else:
        yield from take_step_by_key(turns, played, context, again)
    return Manner.SCRIPTED


def take_step_by_key(turns: Turns, played: PlayedStep, context: SigningContext, again: bool) -> Flow[Manner]:
    """Whatever needs no voice. A signer who cannot speak still hears what they would have repeated."""
    match played.step.kind:
        case StepKind.SAY:
            yield from questions.play_notice(turns, played.step)
        case StepKind.KEY:
            yield from questions.ask_secret(turns, played.step, context)
        case StepKind.YES | StepKind.YES_OR_NO:
            yield from questions.ask_by_key(turns, played.step)
        case StepKind.REPEAT | StepKind.READ if not played.statement:
            yield from Say(tuple(phrase.clip for phrase in played.phrases))
    return Manner.KEYPAD


def hear_fresh_for_auditor(turns: Turns, context: SigningContext) -> Flow[None]:
    """The auditor judges the caller's words, fresh ones included."""
    if turns.spoken.isdisjoint(FRESH):
        reply = yield from turns.hear((yield from fresh_turn(context)))
        yield from KeepAttempt(reply)
        if reply.verdict.reason in UNWILLING:
            raise CallOver(CallOutcome.CALL_BACK)


def take_keypad_assent(context: SigningContext) -> Flow[tuple[Manner, bool]]:
    yield from walk_script(Turns(), context, take_step_by_key)
    if (yield from menu(Prompt.ASK_ASSENT, keys="53")) != "5":
        raise CallOver(CallOutcome.UNDECIDED)
    return Manner.KEYPAD, True
