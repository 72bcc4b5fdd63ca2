"""Repeat after me: the statement is played phrase by phrase, for a signer who cannot read it."""

from collections.abc import Sequence

from compliance.engine.verdict import Reason, Verdict
from signatures.models import Manner, Step
from speech import transcript
from telephony.dialogue.actions import Flow, KeepAttempt, Listen, Say
from telephony.dialogue.context import PlayedPhrase, SigningContext
from telephony.dialogue.turns import Turns, menu
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Prompt, Recorded
from telephony.recognition.acoustic_matchers import RecordingMatcher
from telephony.recognition.matchers import PhraseMatcher
from telephony.recognition.replies import Reply


def hear_phrases(turns: Turns, phrases: Sequence[PlayedPhrase], context: SigningContext) -> Flow[Manner]:
    yield from Say((Prompt.EXPLAIN_PHRASES,))
    repeated = []
    for phrase in phrases:
        repeated.append((yield from turns.insist(_turn_for(phrase, context))))
    yield from KeepAttempt(joined(repeated), turns.script_step)
    if all(phrase.statement for phrase in phrases):
        return Manner.REPEATED
    # Comparing sounds cannot hear a "no", so the signer says by key that they mean it.
    if (yield from menu(Prompt.CONFIRM_PHRASES, keys="53")) != "5":
        raise CallOver(CallOutcome.UNDECIDED)
    return Manner.REPEATED_BY_SOUND


def _turn_for(phrase: PlayedPhrase, context: SigningContext) -> Listen[Reply]:
    played = phrase.clip
    if phrase.statement:
        return Listen((played,), PhraseMatcher(phrase.statement, context.min_share, text=phrase.text))
    assert isinstance(played, Recorded)
    return Listen((played,), RecordingMatcher(played))


def joined(replies: Sequence[Reply]) -> Reply:
    """The phrases as one reading, which is what the voice check measures and the auditor hears."""
    samples, words = transcript.joined([(reply.samples, reply.verdict.transcript) for reply in replies])
    verdicts = [reply.verdict for reply in replies]
    verdict = Verdict(
        next((each.reason for each in verdicts if not each.accepted), Reason.ACCEPTED),
        words,
        sum(each.content_heard for each in verdicts),
        sum(each.content_total for each in verdicts),
        tuple(term for each in verdicts for term in each.terms),
        any(each.may_have_objected for each in verdicts),
    )
    doubt = next((reply.doubt for reply in replies if reply.doubt and verdict.accepted), None)
    asked = " ".join(reply.asked for reply in replies)
    return Reply(Step.REPETITION, asked, verdict, samples, doubt)
