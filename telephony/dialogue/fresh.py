"""Something drawn on the spot, so that a recording cannot sign: digits, or else a pack's words."""

import languages
from telephony.dialogue.actions import DrawDigits, DrawWords, Flow, Listen
from telephony.dialogue.context import SigningContext
from telephony.dialogue.turns import Turns
from telephony.prompts import Prompt, digit_words
from telephony.recognition.acoustic_matchers import FreshWordsMatcher, OwnWordsMatcher
from telephony.recognition.matchers import DigitsMatcher
from telephony.recognition.replies import Reply
from verification.engine.text_dependent.sequences import SEQUENCE


def hear_fresh(turns: Turns, context: SigningContext) -> Flow[None]:
    yield from turns.insist((yield from fresh_turn(context)), afresh=lambda: fresh_turn(context))


def fresh_turn(context: SigningContext) -> Flow[Listen[Reply]]:
    if context.pack.sayable:
        digits = yield from DrawDigits()
        language = languages.of(context.pack.language)
        matcher = DigitsMatcher(digits, language.vocabulary)
        return Listen((Prompt.ASK_DIGITS, *digit_words(digits, language.code)), matcher)
    among = context.own_words or context.pack
    words = yield from DrawWords(among, SEQUENCE)
    kind = OwnWordsMatcher if context.own_words else FreshWordsMatcher
    return Listen((Prompt.ASK_WORDS, *among.say(words)), kind(words, among))
