"""The front door: find each text in the agent's channel, and each answer after it in the signer's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from compliance.interview.findings import (
    ANYWHERE,
    AgentTurn,
    Findings,
    FoundStep,
    SignerTurn,
    Span,
    StepOutcome,
    SwappedChannelsError,
    clock,
)
from compliance.interview.hearing import Reading, Recognisers
from compliance.interview.placing import Place, by_step, places_of
from compliance.interview.retractions import retractions
from compliance.interview.sides import Side, sides_of
from compliance.statements.parsing import read_text
from languages.answers import Answer
from signatures.scripts import CLOSED_QUESTIONS, QUESTIONS, RECITALS, Script, ScriptStep, StepKind
from speech.asr.phone_guessing import guess_transcript
from speech.audio import Samples, seconds

ONE_CHANNEL = "The recording does not set the agent and the signer apart, so either may have answered."
UNHEARD = "No open recogniser heard the agent, or the signer's other remarks."

# In seconds.
_TIME_TO_ANSWER = 15
_LONGEST_ANSWER = 60
_THINKING = 3.0  # a pause within an answer
_CHANGE_OF_SPEAKER = 0.6  # on one channel, a pause so long ends an answer
_MURMUR = 0.6  # the agent's "okay" ends no answer
_AROUND_A_TEXT = 4  # heard of the same turn, before a text and after it


def follow(script: Script, locale: str, agents: Samples, signers: Samples, hear: Recognisers) -> Findings:
    """For a recording of one channel, give it as both. Raises SwappedChannelsError."""
    agent, signer = sides_of(agents, signers)
    texts = {step.number: read_text(step.text, locale) for step in script}
    recited = {step.number: texts[step.number] for step in script if step.kind in RECITALS}
    read_out = {number: text for number, text in texts.items() if number not in recited}

    def find(wanted: dict[int, Statement], side: Side) -> dict[int, list[Place]]:
        return by_step(wanted, places_of(list(wanted.values()), side, hear.check_text))

    places = find(read_out, agent)
    if agent is not signer and not _has_most(places) and _has_most(find(read_out, signer)):
        raise SwappedChannelsError(
            "The script is read on that channel, so it is the agent's. Name the other."
        )
    interview = _Interview(
        agent, signer, hear, sorted(place.span for each in places.values() for place in each)
    )
    places |= find(recited, signer)
    steps = [
        (interview.recital if step.kind in RECITALS else interview.read_out)(
            step, texts[step.number], places[step.number]
        )
        for step in script
    ]
    if any(each.outcome is not StepOutcome.DONE for each in steps):
        return Findings(tuple(steps))
    doubts = [ONE_CHANNEL] if agent is signer else []
    doubts += [] if hear.open_model else [UNHEARD]
    return Findings(tuple(steps), (*doubts, *_read_too_late(steps), *retractions(steps, agent, signer, hear)))


def take_as_reading(step: ScriptStep, locale: str, samples: Samples, hear: Recognisers) -> Findings:
    """A short recording of a statement is judged whole, with whatever else was said."""
    turn = SignerTurn(
        Span(0, seconds(samples)), samples, hear.check_reading(read_text(step.text, locale), samples)
    )
    return Findings(
        (FoundStep(step, _outcome_of(turn.verdict, otherwise=StepOutcome.NOT_READ), signer=turn),)
    )


@dataclass(frozen=True)
class _Asking:
    """One of the times that the agent read a text."""

    place: Place
    reading: Reading
    answer: SignerTurn | None


@dataclass(frozen=True)
class _Interview:
    agent: Side
    signer: Side
    hear: Recognisers
    texts: list[Span]  # wherever the agent read any

    def recital(self, step: ScriptStep, text: Statement, places: list[Place]) -> FoundStep:
        """The signer's last reading. The word check and the second hearing judge the whole of its turns."""
        if not places:
            return FoundStep(step, StepOutcome.NOT_READ)
        place = max(places, key=lambda each: (each.verdict.accepted, each.span))
        span = self._with_its_turn(place.span, self.signer, ANYWHERE)
        verdict = self.hear.check_reading(text, samples := self.signer.clip(span))
        if place is not places[-1]:
            verdict = replace(verdict, may_have_objected=True)
        outcome = _outcome_of(verdict, otherwise=StepOutcome.NOT_READ)
        return FoundStep(step, outcome, signer=SignerTurn(span, samples, verdict))

    def read_out(self, step: ScriptStep, text: Statement, places: list[Place]) -> FoundStep:
        """A notice counts from its first faithful reading, and a question's last answer stands."""
        askings = [self._asking(step, text, place) for place in places]
        if not askings:
            return FoundStep(step, StepOutcome.NOT_READ)
        likeliest = max(askings, key=lambda each: each.place.score)
        faithful = [each for each in askings if not each.reading.changes] or [likeliest]
        answered = [each for each in faithful if each.answer]
        asking = answered[-1] if answered else faithful[0]
        reading, answer = asking.reading, asking.answer
        doubts = list(_second_thoughts(step, asking, askings))
        if causes := [*reading.changes, *reading.additions]:
            at = clock(asking.place.span.start)
            doubts.insert(0, f"At {at} the agent departed from step {step.number}: {'; '.join(causes[:5])}.")
        if answer:
            outcome = _outcome_of(answer.verdict, otherwise=StepOutcome.UNCLEAR_ANSWER)
        else:
            outcome = StepOutcome.NO_ANSWER if step.kind in QUESTIONS else StepOutcome.DONE
        agent = AgentTurn(asking.place.span, reading.heard, reading.heard_by)
        return FoundStep(step, outcome, agent, answer, tuple(doubts))

    def _asking(self, step: ScriptStep, text: Statement, place: Place) -> _Asking:
        """The agent is heard up to the answer, so that a "yes" to a further question cannot pass for it."""
        room = Span(
            max((each.end for each in self.texts if each < place.span), default=0),
            min((each.start for each in self.texts if each > place.span), default=math.inf),
        )
        span = self._with_its_turn(place.span, self.agent, room)
        answer = None
        if step.kind in QUESTIONS and (said := self._answer_after(place.span, room.end)):
            between = Span(place.span.end, room.end) if self.agent is self.signer else ANYWHERE
            answer = self._judged(step, said, between)
            before = [turn.end for turn in self.agent.turns if span.start <= turn.start < said.start]
            span = Span(span.start, max([span.end, *before]))
            if self.agent is self.signer:
                room = Span(room.start, said.start)
        reading = self.hear.hear_agent(text, self.agent.clip(span, room), place.verdict)
        return _Asking(place, reading, answer)

    def _with_its_turn(self, span: Span, side: Side, room: Span) -> Span:
        turn = side.around(span)
        return Span(
            max(turn.start, span.start - _AROUND_A_TEXT, room.start),
            min(turn.end, span.end + _AROUND_A_TEXT, room.end),
        )

    def _answer_after(self, question: Span, next_text: float) -> Span | None:
        """What the signer says until the agent goes on. A murmur that ends within the question is none."""
        is_mixed, latest = self.agent is self.signer, min(question.end + _TIME_TO_ANSWER, next_text)
        turns = [turn for turn in self.signer.turns if turn.end > question.end + _MURMUR * is_mixed]
        if is_mixed and turns:
            turns[0] = Span(max(turns[0].start, question.end), turns[0].end)
        if not turns or turns[0].start >= latest:
            return None
        answer = turns[0]
        for turn in turns[1:]:
            pause = Span(answer.end, turn.start)
            agent_spoke = any(each.seconds > _MURMUR for each in self.agent.turns_in(pause))
            if agent_spoke or pause.seconds > (_CHANGE_OF_SPEAKER if is_mixed else _THINKING):
                break
            answer = Span(answer.start, turn.end)
        return Span(
            answer.start, min(answer.end, answer.start + _LONGEST_ANSWER, next_text if is_mixed else math.inf)
        )

    def _judged(self, step: ScriptStep, span: Span, within: Span) -> SignerTurn:
        samples = self.signer.clip(span, within)
        if step.kind in CLOSED_QUESTIONS:
            verdict = self.hear.check_answer(samples, accepts_no=step.kind == StepKind.YES_OR_NO)
        else:  # the second hearing checks these
            verdict = Verdict(Reason.ACCEPTED, guess_transcript(samples))
        return SignerTurn(span, samples, verdict)


def _has_most(places: dict[int, list[Place]]) -> bool:
    return sum(map(bool, places.values())) > len(places) / 2


def _outcome_of(verdict: Verdict, *, otherwise: StepOutcome) -> StepOutcome:
    if verdict.reason in (Reason.REFUSAL, Reason.NEGATION):
        return StepOutcome.REFUSED
    return StepOutcome.DONE if verdict.accepted else otherwise


def _second_thoughts(step: ScriptStep, chosen: _Asking, askings: list[_Asking]) -> Iterator[str]:
    """What the text's other readings cast on the one that is relied on."""
    answer = chosen.answer and chosen.answer.verdict.answer
    for other in (each for each in askings if each is not chosen):
        at, changes = clock(other.place.span.start), other.reading.changes
        if changes and other.place.span > chosen.place.span:
            yield f"At {at} the agent may have read step {step.number} again, and {changes[0]}."
        elif other.answer and (other.answer.verdict.answer, answer) == (Answer.NO, Answer.YES):
            yield f"Step {step.number} was also asked at {at}, and the answer then was no."


def _read_too_late(steps: list[FoundStep]) -> Iterator[str]:
    for index, notice in enumerate(steps):
        answers = [each.signer.span.start for each in steps[index:] if each.signer]
        if notice.step.kind == StepKind.SAY and min(answers, default=math.inf) < notice.span.start:
            yield f"Step {notice.step.number} was read only after the signer had answered a later step."
