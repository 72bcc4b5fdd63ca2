"""A statement that the signer reads aloud, with a second chance at any term that was missed."""

from collections.abc import Iterable

from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from signatures.models import Manner, Step
from telephony.dialogue.actions import Flow, Listen
from telephony.dialogue.context import PlayedStep, SigningContext
from telephony.dialogue.repeating import hear_phrases
from telephony.dialogue.turns import ADVICE, AsksToHear, Turns
from telephony.prompts import Prompt, Spoken
from telephony.recognition.matchers import ReadingOrRequestMatcher, StatementMatcher, TermMatcher
from telephony.recognition.replies import Reply


def hear_statement(
    turns: Turns, played: PlayedStep, context: SigningContext, request: Prompt
) -> Flow[Manner]:
    """If Sayso has phrases to play, the caller may choose to repeat them instead."""
    assert played.statement
    if not played.phrases:
        reading = StatementMatcher(played.statement, context.min_share)
        return (yield from _hear_reading(turns, reading, context, request))
    try:
        reading = ReadingOrRequestMatcher(played.statement, context.min_share)
        return (yield from _hear_reading(turns, reading, context, request, Prompt.OFFER_READING))
    except AsksToHear:
        return (yield from hear_phrases(turns, played.phrases, context))


def _hear_reading(
    turns: Turns, reading: StatementMatcher, context: SigningContext, request: Prompt, *offer: Prompt
) -> Flow[Manner]:
    """The offer is made only to a caller who is in difficulty, since it would lengthen every call."""
    verdict = (yield from turns.take(Listen((request,), reading, offer))).verdict
    while not (verdict.accepted or turns.for_auditor):
        missed = [
            reading.statement.term(number) for number, term in enumerate(verdict.terms) if not term.heard
        ]
        asks = [_ask_for(term, reading, context) for term in missed]
        if verdict.reason is not Reason.TERM_MISSED or not all(asks):
            again = Listen((ADVICE[verdict.reason], Prompt.ASK_STATEMENT_AGAIN, *offer), reading)
            verdict = (yield from turns.take(again)).verdict
        elif rereading := (yield from _hear_terms(turns, filter(None, asks))):
            verdict = rereading
        else:
            break
    return Manner.READ


def _ask_for(term: Statement, reading: StatementMatcher, context: SigningContext) -> Listen[Reply] | None:
    """None if Sayso has neither a recording of each of the term's words nor a voice."""
    if context.pack.sayable.issuperset(term.words):
        return Listen((Prompt.ASK_TERM, *term.words), TermMatcher(term, reading))
    spoken = Spoken(" ".join(term.words), otherwise=(Prompt.ASK_STATEMENT_AGAIN,), words=term.words)
    return Listen((Prompt.ASK_TERM, spoken), TermMatcher(term, reading)) if context.has_voice else None


def _hear_terms(turns: Turns, asks: Iterable[Listen[Reply]]) -> Flow[Verdict | None]:
    """Ask until each is heard. If the caller reads the whole statement instead, give the verdict on that."""
    for turn in asks:
        reply = yield from turns.take(turn)
        while reply.step == Step.TERM and not reply.verdict.accepted:
            reply = yield from turns.take(turn)
        if reply.step == Step.STATEMENT:
            return reply.verdict
    return None
