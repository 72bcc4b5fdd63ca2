"""A statement that the signer reads aloud, with a second chance at any term that was missed."""

from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from signatures.models import Manner, Step
from telephony.dialogue.actions import Flow, Listen
from telephony.dialogue.context import SigningContext
from telephony.dialogue.turns import ADVICE, Turns
from telephony.prompts import Prompt
from telephony.recognition.matchers import StatementMatcher, TermMatcher


def hear_statement(
    turns: Turns, statement: Statement, context: SigningContext, request: Prompt
) -> Flow[Manner]:
    reading = StatementMatcher(statement, context.min_share)
    verdict = (yield from turns.take(Listen((request,), reading))).verdict
    while not (verdict.accepted or turns.for_auditor):
        missed = [statement.term(number) for number, term in enumerate(verdict.terms) if not term.heard]
        if verdict.reason is not Reason.TERM_MISSED or not all(
            context.pack.sayable.issuperset(term.words) for term in missed
        ):
            again = Listen((ADVICE[verdict.reason], Prompt.ASK_STATEMENT_AGAIN), reading)
            verdict = (yield from turns.take(again)).verdict
        elif rereading := (yield from hear_terms(turns, missed, reading)):
            verdict = rereading
        else:
            break
    return Manner.READ


def hear_terms(turns: Turns, terms: list[Statement], reading: StatementMatcher) -> Flow[Verdict | None]:
    """Ask until each is heard. If the caller reads the whole statement instead, give the verdict on that."""
    for term in terms:
        turn = Listen((Prompt.ASK_TERM, *term.words), TermMatcher(term, reading))
        reply = yield from turns.take(turn)
        while reply.step == Step.TERM and not reply.verdict.accepted:
            reply = yield from turns.take(turn)
        if reply.step == Step.STATEMENT:
            return reply.verdict
    return None
