"""One exchange with the caller: a menu, or a turn of speech with all that can go wrong in it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from compliance.engine.verdict import Reason
from signatures.models import Step
from signatures.models.calls import ANSWERS, FRESH, PHRASES
from signatures.signing_status import SigningStatus
from telephony.dialogue.actions import AllowHelp, AskKeys, Decline, Flow, KeepAttempt, Listen
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Clip, Prompt
from telephony.recognition.matchers import AnyReply
from telephony.recognition.replies import Reply

MENU_ASKS = 3
RECOGNISER_FAULTS = 3
UNWILLING = (Reason.REFUSAL, Reason.NEGATION)
ADVICE = {
    Reason.TOO_QUIET: Prompt.TOO_QUIET,
    Reason.TOO_NOISY: Prompt.TOO_NOISY,
    Reason.STOPPED_EARLY: Prompt.STOPPED_EARLY,
    Reason.TOO_FEW_WORDS: Prompt.NOT_THE_STATEMENT,
    Reason.TERM_MISSED: Prompt.TERM_MISSED,
    Reason.WRONG_DIGITS: Prompt.WRONG_DIGITS,
}
_OF_STATEMENT = (Step.STATEMENT, *PHRASES, *ANSWERS)
ENDINGS = {
    SigningStatus.COOLING_OFF: CallOutcome.CALL_BACK,
    SigningStatus.ALREADY_SIGNED: CallOutcome.ALREADY_SIGNED,
    SigningStatus.CLOSED: CallOutcome.NOT_OPEN,
}


class StartOver(Exception):
    """The caller seemed to refuse, and then chose to try again. Nothing said before that counts."""


class AsksToHear(Exception):
    """The caller would rather repeat the statement than read it. Asking costs no try."""


class OutOfTries(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


@dataclass
class Turns:
    spoken: set[Step] = field(default_factory=set)  # the steps in which the caller has said something
    doubted: bool = False  # a turn was let through that an auditor must hear
    for_auditor: bool = False  # the tries are spent, and the caller has chosen to go on for an auditor
    script_step: int = 1  # the number of the one under way

    def take(self, turn: Listen[Reply]) -> Flow[Reply]:
        """Hear the caller once, and put the attempt on record."""
        reply = yield from self.hear(turn)
        status = yield from KeepAttempt(reply, self.script_step)
        if reply.verdict.reason in UNWILLING:
            yield from offer_to_decline(status)
        if status is not SigningStatus.COOLING_OFF:
            stop_if_refused(status)
        elif not self.for_auditor:
            raise OutOfTries(reply)
        return reply

    def insist(
        self, turn: Listen[Reply], afresh: Callable[[], Flow[Listen[Reply]]] | None = None
    ) -> Flow[Reply]:
        """Ask until the turn is accepted, or goes to an auditor. A doubt earns just one more asking."""
        advice: tuple[Clip, ...] = ()
        asked_in_doubt = False
        while True:
            try:
                reply = yield from self.take(replace(turn, clips=(*advice, *turn.clips)))
            except OutOfTries as spent:
                yield from self.offer_auditor()
                reply = spent.reply
            if self.for_auditor or (reply.verdict.accepted and (asked_in_doubt or not reply.doubt)):
                self.doubted |= reply.doubt is not None
                return reply
            asked_in_doubt |= reply.doubt is not None
            advice = (_advice(reply.step, reply.verdict.reason),)
            turn = (yield from afresh()) if afresh else turn

    def stop_unless_open(self, status: SigningStatus) -> None:
        if not (self.for_auditor and status is SigningStatus.COOLING_OFF):
            stop_if_refused(status)

    def offer_auditor(self) -> Flow[None]:
        """For someone whom the checks cannot follow."""
        if self.spoken.isdisjoint(_OF_STATEMENT) or (yield from menu(Prompt.OFFER_AUDITOR, keys="73")) != "7":
            raise CallOver(CallOutcome.CALL_BACK)
        self.for_auditor = True

    def hear(self, turn: Listen[Reply]) -> Flow[Reply]:
        reply = yield from listen(turn)
        if isinstance(reply, str) or reply.asks_to_hear:
            raise AsksToHear
        self.spoken.add(reply.step)
        return reply


def _advice(step: Step, reason: Reason) -> Prompt:
    if reason is Reason.ACCEPTED:
        return Prompt.ONCE_MORE
    if reason in (Reason.TOO_FEW_WORDS, Reason.TERM_MISSED):
        return Prompt.WRONG_WORDS if step in FRESH else Prompt.NOT_THE_PHRASE
    return ADVICE[reason]


def listen(turn: Listen[AnyReply]) -> Flow[AnyReply]:
    """Silence costs no try: it tells a guesser nothing, and the microphone may be muted."""
    asking = turn
    for _ in range(MENU_ASKS):
        reply = yield from _despite_faults(asking)
        if isinstance(reply, str) or not reply.is_silent:
            return reply
        asking = replace(turn, clips=(Prompt.NO_SPEECH, Prompt.CHECK_MICROPHONE, *turn.clips, *turn.offer))
    raise CallOver(CallOutcome.NO_SPEECH)


def _despite_faults(turn: Listen[AnyReply]) -> Flow[AnyReply]:
    """A fault of ours costs the caller a reprompt, and no try."""
    asking = turn
    for _ in range(RECOGNISER_FAULTS):
        if reply := (yield from asking):
            return reply
        asking = replace(turn, clips=(Prompt.OUR_FAULT, *turn.clips))
    raise CallOver(CallOutcome.FAULT)


def offer_to_decline(status: SigningStatus, offer: Prompt = Prompt.OFFER_DECLINE) -> Flow[None]:
    if status is not SigningStatus.COOLING_OFF:  # someone who has no tries left can still decline
        stop_if_refused(status)
    key = yield from menu(offer, keys="19")
    if key == "9":
        stop_if_refused((yield from Decline()))
        raise CallOver(CallOutcome.DECLINED)
    stop_if_refused(status)
    raise StartOver if key == "1" else CallOver(CallOutcome.UNDECIDED)


def allow_help(has_help_line: bool, outcome: CallOutcome) -> Flow[tuple[Clip, ...]]:
    """Make the help key work, if it can. Returns what tells the caller so."""
    if not has_help_line:
        return ()
    yield from AllowHelp(outcome)
    return (Prompt.OFFER_HELP,)


def menu(*question: Clip, keys: str) -> Flow[str]:
    """The key chosen, or "" if the caller never chose one. Silence is never an answer."""
    clips = question
    for _ in range(MENU_ASKS):
        key = yield from AskKeys(clips)
        if key and key in keys:
            return key
        clips = (Prompt.NOTHING_PRESSED, *question)
    return ""


def stop_if_refused(status: SigningStatus) -> None:
    if status in ENDINGS:
        raise CallOver(ENDINGS[status])
