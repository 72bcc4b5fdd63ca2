"""One exchange with the caller: a menu, or a turn of speech with all that can go wrong in it."""

from dataclasses import dataclass, field, replace

from compliance.engine.verdict import Reason, Verdict
from signatures.models import Step
from signatures.standing import Standing
from telephony.actions import AskKeys, Decline, Heard, KeepAttempt, Listen, Script
from telephony.outcomes import CallOver, Outcome
from telephony.prompts import Clip, Prompt

MENU_ASKS = 3
RECOGNISER_FAULTS = 3
UNWILLING = (Reason.REFUSAL, Reason.NEGATION)
ADVICE = {
    Reason.NO_SPEECH: Prompt.NO_SPEECH,
    Reason.TOO_QUIET: Prompt.TOO_QUIET,
    Reason.TOO_NOISY: Prompt.TOO_NOISY,
    Reason.STOPPED_EARLY: Prompt.STOPPED_EARLY,
    Reason.TOO_FEW_WORDS: Prompt.NOT_THE_STATEMENT,
    Reason.TERM_MISSED: Prompt.TERM_MISSED,
    Reason.WRONG_DIGITS: Prompt.WRONG_DIGITS,
}
ENDINGS = {
    Standing.COOLING_OFF: Outcome.CALL_BACK,
    Standing.SIGNED: Outcome.ALREADY_SIGNED,
    Standing.CLOSED: Outcome.NOT_OPEN,
}


class StartOver(Exception):
    """The caller seemed to refuse, and then chose to try again. Nothing said before that counts."""


class OutOfTries(Exception):
    pass


@dataclass
class Turns:
    spoken: set[Step] = field(default_factory=set)  # the steps in which the caller has said something

    def take(self, turn: Listen) -> Script[Verdict]:
        """Hear the caller once, and put the attempt on record."""
        heard = yield from self.hear(turn)
        standing = yield from KeepAttempt(turn, heard)
        if heard.verdict.reason in UNWILLING:
            yield from offer_to_decline(standing)
        if standing is Standing.COOLING_OFF:
            raise OutOfTries
        stop_unless_open(standing)
        return heard.verdict

    def hear(self, turn: Listen) -> Script[Heard]:
        """A fault of ours costs the caller a reprompt, and no try."""
        asking = turn
        for _ in range(RECOGNISER_FAULTS):
            if heard := (yield from asking):
                if heard.verdict.reason is not Reason.NO_SPEECH:
                    self.spoken.add(turn.step)
                return heard
            asking = replace(turn, clips=(Prompt.OUR_FAULT, *turn.clips))
        raise CallOver(Outcome.FAULT)


def offer_to_decline(standing: Standing) -> Script[None]:
    if standing is not Standing.COOLING_OFF:  # someone who has no tries left can still decline
        stop_unless_open(standing)
    key = yield from menu(Prompt.OFFER_DECLINE, keys="19")
    if key == "9":
        stop_unless_open((yield from Decline()))
        raise CallOver(Outcome.DECLINED)
    stop_unless_open(standing)
    raise StartOver if key == "1" else CallOver(Outcome.UNDECIDED)


def menu(*question: Clip, keys: str) -> Script[str]:
    """The key chosen, or "" if the caller never chose one. Silence is never an answer."""
    clips = question
    for _ in range(MENU_ASKS):
        key = yield from AskKeys(clips)
        if key and key in keys:
            return key
        clips = (Prompt.NOTHING_PRESSED, *question)
    return ""


def stop_unless_open(standing: Standing) -> None:
    if standing is not Standing.OPEN:
        raise CallOver(ENDINGS[standing])
