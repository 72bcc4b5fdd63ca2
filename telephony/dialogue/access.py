"""Finding out what the caller has rung for."""

from signatures import access_codes
from telephony.actions import AskKeys, IsGuessing, LookUp, Say, Script, Task, UsePack
from telephony.dialogue.turns import stop_unless_open
from telephony.outcomes import CallOver, Outcome
from telephony.prompts import Prompt
from telephony.voice_actions import VoiceTask

CODE_ENTRIES = 4


def find_task() -> Script[Task | VoiceTask]:
    known = yield from LookUp(None)
    task = known or (yield from ask_code())
    yield from UsePack(task.pack)
    if known:
        yield from Say((Prompt.GREETING,))
    if isinstance(task, Task):
        stop_unless_open(task.standing)
    elif not task.is_open:
        raise CallOver(Outcome.CODE_USED)
    return task


def ask_code() -> Script[Task | VoiceTask]:
    lead_in = Prompt.GREETING
    for _ in range(CODE_ENTRIES):
        question: tuple[Prompt, ...] = (lead_in, Prompt.ASK_CODE)
        if lead_in in (Prompt.CODE_SLIP, Prompt.CODE_UNKNOWN):
            yield from Say((lead_in,))  # deaf to keys, so that a digit too many does not start the next entry
            question = (Prompt.ASK_CODE,)
        code = yield from AskKeys(question, access_codes.LENGTH)
        if not access_codes.is_well_formed(code):
            lead_in = Prompt.CODE_SLIP if code else Prompt.NOTHING_PRESSED
        elif task := (yield from LookUp(code)):
            return task
        elif (yield from IsGuessing()):
            break
        else:
            lead_in = Prompt.CODE_UNKNOWN
    raise CallOver(Outcome.NO_CODE)
