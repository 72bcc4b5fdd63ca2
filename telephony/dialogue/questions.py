"""The steps of a script in which Sayso speaks: a notice, a question, and a request for a secret."""

from dataclasses import replace

from languages.answers import Answer
from signatures import known_secrets
from signatures.scripts import ScriptStep, StepKind
from signatures.signing_status import SigningStatus
from telephony.dialogue.actions import (
    STRAY_DIGITS,
    AllowHelp,
    AskKeys,
    CompleteStep,
    Flow,
    HearMasked,
    KeepAttempt,
    Listen,
    Mask,
    Say,
    TrySecret,
)
from telephony.dialogue.context import SigningContext
from telephony.dialogue.turns import ADVICE, MENU_ASKS, Turns, allow_help, listen, menu, offer_to_decline
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Clip, Prompt, Spoken
from telephony.recognition.matchers import AnswerMatcher, OpenAnswerMatcher

KEYS = {"1": Answer.YES, "2": Answer.NO}
# Seconds of speech. Until half as much has come, a longer pause is allowed.
_SPEECH = {StepKind.NAME: 1.0, StepKind.TODAY: 2.0, StepKind.FREE: 6.0}


def play_notice(turns: Turns, step: ScriptStep) -> Flow[None]:
    yield from Say((Spoken(step.text),))
    turns.stop_unless_open((yield from CompleteStep(step)))


def ask_yes_or_no(turns: Turns, step: ScriptStep, context: SigningContext) -> Flow[None]:
    """Whatever is neither is asked for again. It costs no try, because there is nothing to guess."""
    matcher = AnswerMatcher(step.text, context.vocabulary, accepts_no=step.kind == StepKind.YES_OR_NO)
    turn = asking = Listen((Spoken(step.text),), matcher)
    for _ in range(MENU_ASKS):
        reply = yield from listen(asking)
        if isinstance(reply, str):
            return (yield from _settle(turns, step, KEYS[reply], by_key=True))
        turns.spoken.add(reply.step)
        turns.stop_unless_open((yield from KeepAttempt(reply, step.number)))
        if reply.verdict.answer:
            return (yield from _settle(turns, step, reply.verdict.answer, by_key=False))
        advice = ADVICE[reply.verdict.reason] if reply.has_poor_sound else Prompt.NEED_YES_OR_NO
        asking = replace(turn, clips=(advice, *turn.clips))
    yield from ask_by_key(turns, step)


def ask_by_key(turns: Turns, step: ScriptStep) -> Flow[None]:
    yield from Say((Spoken(step.text),))
    if not (key := (yield from menu(Prompt.ANSWER_BY_KEY, keys="".join(KEYS)))):
        raise CallOver(CallOutcome.UNDECIDED)
    yield from _settle(turns, step, KEYS[key], by_key=True)


def _settle(turns: Turns, step: ScriptStep, answer: Answer, *, by_key: bool) -> Flow[None]:
    """A no is put on record too, so that it takes back any earlier yes."""
    turns.stop_unless_open((yield from CompleteStep(step, answer, by_key)))
    if answer is Answer.NO and step.kind == StepKind.YES:
        yield from offer_to_decline(SigningStatus.OPEN, Prompt.OFFER_AGAIN)


def ask_open_question(turns: Turns, step: ScriptStep) -> Flow[None]:
    """Any speech will do here. The second hearing finds out what it was."""
    reply = yield from turns.hear(
        Listen((Spoken(step.text),), OpenAnswerMatcher(step.text, _SPEECH[step.kind]))
    )
    turns.stop_unless_open((yield from KeepAttempt(reply, step.number)))
    turns.stop_unless_open((yield from CompleteStep(step)))


def ask_secret(turns: Turns, step: ScriptStep, context: SigningContext) -> Flow[None]:
    yield from Mask(True)
    yield from AllowHelp(None)  # its key is a digit
    length = known_secrets.length_of(step.secret)
    advice: tuple[Clip, ...] = ()
    for _ in range(2 * MENU_ASKS):
        digits = yield from AskKeys((*advice, Spoken(step.text)), length, STRAY_DIGITS)
        if len(digits) < length:  # it tells a guesser nothing, so it costs no try
            advice = (Prompt.NOTHING_PRESSED,)
            continue
        is_right, status = yield from TrySecret(step, digits)
        if is_right:
            yield from Say((Prompt.THANK_YOU,))  # still masked: the last tone may not be over
            yield from HearMasked(digits, context.vocabulary)
            yield from Mask(False)
            yield from allow_help(context.has_help_line, CallOutcome.TRANSFERRED)
            return
        turns.stop_unless_open(status)
        advice = (Prompt.WRONG_SECRET,)
    raise CallOver(CallOutcome.UNDECIDED)
