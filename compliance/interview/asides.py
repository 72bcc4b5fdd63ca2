"""Whether a caller took anything back between their turns, as over a notice that Sayso was playing."""

import re
from collections.abc import Iterable, Iterator, Sequence

from compliance.interview.findings import Span, clock
from compliance.interview.hearing import Recognisers
from compliance.interview.retractions import heard_together
from compliance.interview.sides import sides_of
from languages.answers import Answer
from languages.vocabulary import Vocabulary
from speech.audio import RATE, Samples
from speech.echo import without_echoes

TOO_MUCH_TALK = "There was too much talk between the caller's turns for all of it to be heard."

_MOST_SECONDS = 60  # of speech, for the open recogniser
_SLIVER = 0.1  # seconds by which a turn's own speech may seem to reach outside it
_RUN_ON = 1.5  # seconds of a turn that are heard with words that run into it or out of it


def objections(
    sound: Samples,
    prompts: Iterable[float],
    stretches: Sequence[Span],
    answered_no: Sequence[Span],
    hear: Recognisers,
) -> Iterator[str]:
    """A reason for review for each, in the stretches of a whole call's `sound` that were no turn.

    `prompts` has the time at which each began, and `answered_no` the questions that took a no and got one.
    """
    voice = without_echoes(sound[:, 0], sound[:, 1], (min(round(at * RATE), len(sound)) for at in prompts))
    _, caller = sides_of(voice, voice)
    stretch_of = {
        Span(max(speech.start, stretch.start - _RUN_ON), min(speech.end, stretch.end + _RUN_ON)): stretch
        for stretch in stretches
        for speech in caller.turns
        if speech.overlap(stretch) > _SLIVER
    }
    if sum(span.seconds for span in stretch_of) > _MOST_SECONDS:
        yield TOO_MUCH_TALK
        return
    for span, words in heard_together(list(stretch_of), caller, hear):
        is_no = hear.vocabulary.answers.meaning_of(words) is Answer.NO
        if is_no and any(_is_early_answer(span, stretch_of[span], each) for each in answered_no):
            continue
        if said := objection_in(words, hear.vocabulary):
            yield f'At {clock(span.start)}, outside their turn, the caller may have objected: "{said}".'


def _is_early_answer(speech: Span, stretch: Span, question: Span) -> bool:
    """In the first half of a question, a no is as likely to be about what came before it."""
    ends = min(stretch.end, question.end)
    return question.start < ends and (question.start + ends) / 2 < speech.start < ends


def objection_in(words: list[str], vocabulary: Vocabulary, recited: Sequence[str] = ()) -> str:
    """Only the phrase itself, since the words around it could hold a secret. What is `recited` is none."""
    harmless = _any_of(each for each in vocabulary.interviews.fillers if " " in each)  # "no problem"
    phrases = (*vocabulary.interviews.retractions, *vocabulary.competitors.refusals, *vocabulary.answers.no)
    said = re.findall(_any_of(phrases), re.sub(harmless, "", " ".join(words)))
    return max((each for each in said if f" {each} " not in f" {' '.join(recited)} "), key=len, default="")


def _any_of(phrases: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})\b"
