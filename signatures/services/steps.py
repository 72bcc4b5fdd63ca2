"""What the record holds of each step of a script, as it was taken in one call."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from signatures.models import Attempt, Call, CompletedStep, Signature, Step
from signatures.models.calls import FRESH, PHRASES, READINGS
from signatures.scripts import CLOSED_QUESTIONS, RECITALS, YES, ScriptStep, StepKind
from signatures.storage import files
from speech import audio
from speech.transcript import Transcript


@dataclass(frozen=True)
class TakenStep:
    step: ScriptStep
    completed: CompletedStep | None  # None for a recital, and for a step that was not done
    attempts: list[Attempt]  # those relied on: an answer, or a reading with its phrases and its terms

    @property
    def reading(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.step in READINGS), None)

    @property
    def done_at(self) -> datetime | None:
        done = self.reading or self.completed
        return done.created_at if done else None

    @property
    def answer(self) -> str:
        """Yes or no, or the second hearing's transcript of any other answer."""
        if self.step.kind in CLOSED_QUESTIONS:
            return self.completed.answer if self.completed else ""
        return "" if self.step.kind in RECITALS else " ".join(attempt.heard for attempt in self.attempts)

    @property
    def outcome(self) -> str:
        if reading := self.reading:
            return _("Read aloud.") if reading.step == Step.STATEMENT else _("Repeated phrase by phrase.")
        if (done := self.completed) is None:
            return _("Not done.")
        if done.doubt:
            return done.doubt
        if self.step.kind == StepKind.SAY:
            by_agent = done.call.route == "upload"
            return _("Read out by the sender's agent.") if by_agent else _("Played to its end.")
        if self.step.kind == StepKind.KEY:
            return _("The right digits were keyed.")
        if self.step.kind in CLOSED_QUESTIONS and done.by_key:
            return _("Answered yes, by key.") if done.answer == YES else _("Answered no, by key.")
        if self.step.kind in CLOSED_QUESTIONS:
            return _("Answered yes, aloud.") if done.answer == YES else _("Answered no, aloud.")
        if not self.answer:
            return _("Answered aloud.")
        return _("Answered aloud, and heard as “%(answer)s”.") % {"answer": self.answer}


@dataclass(frozen=True)
class Taking:
    """A call's way through its script."""

    steps: list[TakenStep]
    fresh: list[Attempt]  # since the last step
    turns: list[Attempt]  # every one in which something was said

    @property
    def relied_on(self) -> list[Attempt]:
        return [*(attempt for each in self.steps for attempt in each.attempts), *self.fresh]

    @property
    def speech(self) -> list[Attempt]:
        """Each sound once: a reading holds its phrases."""
        return [
            turn
            for turn in self.relied_on
            if turn.step in READINGS or (turn.accepted and turn.step not in PHRASES)
        ]


def taken(signature: Signature) -> list[TakenStep]:
    """In the call that signed. Empty until there is one."""
    return taking_in(signature.signed_in, signature).steps if signature.signed_in else []


def taking_in(call: Call, signature: Signature) -> Taking:
    turns = list(call.attempts.exclude(reason="no_speech").select_related("recording"))
    completed = {each.number: each for each in call.completed_steps.all()} if signature.has_script else {}
    steps = []
    for step in signature.steps:
        own, done = [turn for turn in turns if turn.script_step == step.number], completed.get(step.number)
        steps.append(
            TakenStep(step, done, _of_recital(own) if step.kind in RECITALS else _of_answer(own, done))
        )
    times = [each.done_at for each in steps if each.done_at]
    fresh = [turn for turn in turns if turn.step in FRESH and times and turn.created_at >= max(times)]
    return Taking(steps, fresh, turns)


def speech_of(attempt: Attempt) -> tuple[audio.Samples, Transcript]:
    return audio.decode(files.read(attempt.recording)), Transcript.from_json(attempt.words)


def _of_recital(turns: list[Attempt]) -> list[Attempt]:
    """The last reading and every turn after it. One that was joined has the last try at each phrase first."""
    if not (readings := [index for index, turn in enumerate(turns) if turn.step in READINGS]):
        return []
    before, since = turns[: readings[-1]], turns[readings[-1] :]
    phrases = {turn.asked: turn for turn in before if turn.step in PHRASES}
    return [*phrases.values(), *since] if since[0].step == Step.REPETITION else since


def _of_answer(turns: list[Attempt], completed: CompletedStep | None) -> list[Attempt]:
    if completed is None or completed.by_key:
        return []
    return [turn for turn in turns if turn.created_at <= completed.created_at][-1:]
