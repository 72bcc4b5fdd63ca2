"""Asides: what a caller says outside their turns, as over a notice. One may take an answer back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from compliance.engine.listening import listen_for_refusal
from compliance.engine.verdict import Reason
from compliance.interview.findings import clock
from languages.vocabulary import Vocabulary
from speech import audio
from speech.echo import without_echoes
from speech.key_tones import without_key_tones
from telephony.recognition.recognisers import RecogniserError, Recognisers
from telephony.session.call_recorder import CallRecorder
from telephony.session.threads import in_thread

_OBJECTED = (
    "After {time}, while a secret was asked for, the caller may have said “no”. "
    "That part of the call is not recorded."
)


def unheard_sounds(recorder: CallRecorder) -> Iterator[dict[str, Any]]:
    """For the timeline: each stretch between turns that is not silent. The second hearing listens to them."""
    for start, sound in recorder.between_turns():
        if audio.is_audible(sound):
            yield {"at": round(start / audio.RATE, 2), "between_turns": round(audio.seconds(sound), 2)}


async def hear_masked(
    recorder: CallRecorder, secret: str, vocabulary: Vocabulary, recognisers: Recognisers
) -> None:
    """What was masked is never stored, so it is heard now. A caller may well mutter the secret."""
    start, heard, played, prompts = recorder.while_masked()
    if not audio.is_audible(heard):
        return
    sound = await in_thread(lambda: without_key_tones(without_echoes(heard, played, prompts)))
    if not audio.is_audible(sound):
        return
    listener = partial(listen_for_refusal, secret, vocabulary, word_model=recognisers.word_model)
    try:
        async with recognisers.listening(listener) as remote:
            for at in range(0, len(sound), audio.RATE):  # other calls' turns share the process
                await remote.feed(sound[at : at + audio.RATE])
            objected = (await remote.finish()).reason in (Reason.REFUSAL, Reason.NEGATION)
    except RecogniserError:
        objected = True
    if objected:
        began = round(start / audio.RATE, 2)
        recorder.add_to_timeline([{"at": began, "doubt": _OBJECTED.format(time=clock(began))}])
