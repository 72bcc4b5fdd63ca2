"""The notice of recording, consent by key, and who will speak."""

from signatures.models import Speaker
from telephony.dialogue.actions import Flow, NoteConsent, Say, StartRecording
from telephony.dialogue.context import SigningContext
from telephony.dialogue.turns import allow_help, menu
from telephony.outcomes import CallOutcome, CallOver
from telephony.prompts import Prompt

AGREE, WITHOUT_VOICEPRINT, REFUSE, OTHER_WAYS = "1234"
SPEAKERS = {"1": Speaker.INTERPRETER, "2": Speaker.RELAY_OPERATOR, "3": Speaker.REPRESENTATIVE}
NO_VOICE = "4"


def ask_consent(context: SigningContext) -> Flow[tuple[Speaker | None, bool]]:
    """Who will speak (None for a signer who will use the keypad), and whether their voice may be checked."""
    yield from StartRecording(hides_keys=any(each.step.secret for each in context.script))
    help_offer = yield from allow_help(context.has_help_line, CallOutcome.TRANSFERRED)
    (notice, question), speaker = _wording(context), Speaker.SIGNER
    yield from Say((notice,))
    keys = AGREE + REFUSE + OTHER_WAYS + (WITHOUT_VOICEPRINT if context.asks_for_voiceprint else "")
    key = yield from menu(question, *help_offer, keys=keys)
    to_voiceprint, by_keypad = context.asks_for_voiceprint and key == AGREE, False

    if key == OTHER_WAYS:
        offer = Prompt.OFFER_KEYPAD if context.allows_keypad else Prompt.OFFER_NO_VOICE
        way = yield from menu(Prompt.ASK_SPEAKER, offer, keys="".join(SPEAKERS) + NO_VOICE)
        if way == NO_VOICE and not context.allows_keypad:
            raise CallOver(CallOutcome.CANNOT_SPEAK)
        question, speaker, by_keypad = Prompt.ASK_PLAIN_CONSENT, SPEAKERS.get(way, speaker), way == NO_VOICE
        key = way and (yield from menu(question, keys=AGREE + REFUSE))

    agreed = key in (AGREE, WITHOUT_VOICEPRINT)
    yield from NoteConsent(agreed, to_voiceprint, speaker, key, after=context.pack.spoken((notice, question)))
    if not agreed:
        raise CallOver(CallOutcome.NO_CONSENT)
    return None if by_keypad else speaker, to_voiceprint


def _wording(context: SigningContext) -> tuple[Prompt, Prompt]:
    """The notice, and the question. An operator's pack need not have those that name no voiceprint."""
    if context.asks_for_voiceprint:
        return Prompt.NOTICE, Prompt.ASK_CONSENT
    wording = Prompt.RECORDING_NOTICE, Prompt.ASK_RECORDING_CONSENT
    if not context.pack.prompts or context.pack.prompts.keys() >= set(wording):
        return wording
    return Prompt.NOTICE, Prompt.ASK_PLAIN_CONSENT
