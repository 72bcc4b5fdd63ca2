"""The signing call, from greeting to outcome."""

from collections.abc import Collection

from compliance.engine.verdict import Reason
from signatures.models import Manner, Speaker, Step
from telephony.actions import DrawDigits, KeepAttempt, Listen, Script, Sign, Task
from telephony.dialogue.access import find_task
from telephony.dialogue.consent import ask_consent
from telephony.dialogue.turns import ADVICE, UNWILLING, OutOfTries, StartOver, Turns, menu, stop_unless_open
from telephony.outcomes import CallOver, Outcome
from telephony.prompts import Clip, Prompt, digit_words


def signing_call(sayable: Collection[str]) -> Script[Outcome]:
    """`sayable` holds the words that there are recordings of."""
    try:
        task = yield from find_task()
        speaker = yield from ask_consent(task)
        manner = yield from (hear_signature(task, sayable) if speaker else take_keypad_assent())
        stop_unless_open((yield from Sign(manner)))
    except CallOver as over:
        return over.outcome
    return Outcome.SIGNED if (speaker, manner) == (Speaker.SIGNER, Manner.READ) else Outcome.SIGNED_FOR_REVIEW


def hear_signature(task: Task, sayable: Collection[str]) -> Script[Manner]:
    """The record counts the tries, and ends these loops when they are spent."""
    request = Prompt.ASK_STATEMENT
    while True:
        turns = Turns()
        try:
            yield from hear_statement(turns, task, request, sayable)
            yield from hear_fresh_digits(turns)
            return Manner.READ
        except StartOver:
            request = Prompt.ASK_STATEMENT_AGAIN
        except OutOfTries:
            return (yield from offer_auditor(turns))


def hear_statement(turns: Turns, task: Task, request: Prompt, sayable: Collection[str]) -> Script[None]:
    clips: tuple[Clip, ...] = (request,)
    while True:
        verdict = yield from turns.take(Listen(clips, Step.STATEMENT, task.statement, task.min_share))
        if verdict.accepted:
            return
        missed = [task.statement.term(number) for number, term in enumerate(verdict.terms) if not term.heard]
        if verdict.reason is Reason.TERM_MISSED and all(
            word in sayable for term in missed for word in term.words
        ):
            for term in missed:
                again = Listen((Prompt.ASK_TERM, *term.words), Step.TERM, term)
                while not (yield from turns.take(again)).accepted:
                    pass
            return
        clips = (ADVICE[verdict.reason], Prompt.ASK_STATEMENT_AGAIN)


def hear_fresh_digits(turns: Turns) -> Script[None]:
    advice: tuple[Clip, ...] = ()
    while not (verdict := (yield from turns.take((yield from fresh_digits(*advice))))).accepted:
        advice = (ADVICE[verdict.reason],)


def fresh_digits(*advice: Clip) -> Script[Listen]:
    digits = yield from DrawDigits()
    return Listen((*advice, Prompt.ASK_DIGITS, *digit_words(digits)), Step.DIGITS, digits)


def offer_auditor(turns: Turns) -> Script[Manner]:
    """For someone whom the recogniser cannot follow. The auditor judges their words, fresh digits included."""
    if Step.STATEMENT not in turns.spoken or (yield from menu(Prompt.OFFER_AUDITOR, keys="73")) != "7":
        raise CallOver(Outcome.CALL_BACK)
    if Step.DIGITS not in turns.spoken:
        turn = yield from fresh_digits()
        heard = yield from turns.hear(turn)
        yield from KeepAttempt(turn, heard)
        if heard.verdict.reason in (*UNWILLING, Reason.NO_SPEECH):
            raise CallOver(Outcome.CALL_BACK)
    return Manner.SENT_TO_AUDITOR


def take_keypad_assent() -> Script[Manner]:
    if (yield from menu(Prompt.ASK_ASSENT, keys="53")) != "5":
        raise CallOver(Outcome.UNDECIDED)
    return Manner.KEYPAD
