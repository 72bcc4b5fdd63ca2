"""A call, from greeting to outcome."""

from signatures import access_codes
from telephony.dialogue.actions import (
    STRAY_DIGITS,
    Admit,
    AskKeys,
    AwaitCode,
    Flow,
    IsGuessing,
    LookUp,
    NextLanguage,
    Say,
    UsePack,
)
from telephony.dialogue.context import RequestContext, SigningContext
from telephony.dialogue.signing import sign
from telephony.dialogue.voice_requests import answer_request
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Prompt

CODE_ENTRIES = 4
LANGUAGE_KEY = "#"  # any digit may begin a code


def whole_call() -> Flow[CallOutcome]:
    try:
        context = yield from find_context()
        flow = sign(context) if isinstance(context, SigningContext) else answer_request(context)
        return (yield from flow)
    except CallOver as over:
        return over.outcome


def find_context() -> Flow[SigningContext | RequestContext]:
    """What the caller has rung for."""
    known = yield from LookUp(None)
    context = known or (yield from ask_code())
    yield from UsePack(context.pack)
    yield from Admit(context.holder)
    if known:
        yield from Say((Prompt.GREETING,))
    return context


def ask_code() -> Flow[SigningContext | RequestContext]:
    yield from AwaitCode()
    lead_in = None
    for _ in range(CODE_ENTRIES):
        if lead_in:
            code = yield from AskKeys((lead_in, Prompt.ASK_CODE), access_codes.LENGTH, STRAY_DIGITS)
        else:
            code = yield from greet()
        if not access_codes.is_well_formed(code):
            lead_in = Prompt.CODE_SLIP if code else Prompt.NOTHING_PRESSED
        elif context := (yield from LookUp(code)):
            return context
        elif (yield from IsGuessing()):
            break
        else:
            lead_in = Prompt.CODE_UNKNOWN
    raise CallOver(CallOutcome.NO_CODE)


def greet() -> Flow[str]:
    """The caller's first entry. Another language is offered last, so nobody has to wait for the offer."""
    asking = (Prompt.GREETING, Prompt.ASK_CODE)
    while other := (yield from NextLanguage()):
        keys = yield from AskKeys((*asking, other.offer), access_codes.LENGTH, other_key=LANGUAGE_KEY)
        if keys != LANGUAGE_KEY:
            return keys
        yield from UsePack(other)
    return (yield from AskKeys(asking, access_codes.LENGTH))
