"""Something drawn on the spot, so that a recording cannot sign: digits in English, or else words."""

from signatures.models import Step
from telephony.actions import DrawDigits, FreshWords, Listen, Script, Task
from telephony.dialogue.turns import Turns
from telephony.prompts import Prompt, digit_words
from telephony.voice_actions import DrawWords
from verification.engine.phrases.sequences import SEQUENCE


def hear_fresh(turns: Turns, task: Task) -> Script[None]:
    yield from turns.insist((yield from fresh_turn(task)), afresh=lambda: fresh_turn(task))


def fresh_turn(task: Task) -> Script[Listen]:
    if task.pack.sayable:
        digits = yield from DrawDigits()
        return Listen((Prompt.ASK_DIGITS, *digit_words(digits)), Step.DIGITS, digits)
    among, step = (task.own_words, Step.OWN_WORDS) if task.own_words else (task.pack, Step.WORDS)
    words = yield from DrawWords(among, SEQUENCE)
    return Listen((Prompt.ASK_WORDS, *among.say(words)), step, FreshWords(words, among))
