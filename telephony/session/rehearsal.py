"""Finding the prompt that an answer will lead to, while the caller can still take that answer back.

The dialogue is pure, so a second one that is given the same answers reaches the same place. That one runs on
as if all went well, and nothing that it asks for is put on record.
"""

import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from signatures.signing_status import SigningStatus
from telephony.dialogue import actions
from telephony.outcomes import CallOutcome
from telephony.recognition.replies import Reply

Prompting = actions.Say | actions.AskKeys | actions.Listen[Any]


class Rehearsal:
    def __init__(
        self, dialogue: Callable[[], actions.Flow[CallOutcome]], draw_digits: Callable[[], str]
    ) -> None:
        self._dialogue, self._draw_digits = dialogue, draw_digits
        self._answers: list[Any] = []
        self._drawn: tuple[int, str] | None = (
            None  # digits, and the place among the answers that they are for
        )

    def note(self, answer: Any) -> None:
        """The true dialogue is sent this."""
        self._answers.append(answer)

    def digits(self) -> str:
        """For the true dialogue: those that the caller has begun to hear, or else new ones."""
        drawn, self._drawn = self._drawn, None
        return drawn[1] if drawn and drawn[0] == len(self._answers) else self._draw_digits()

    def prompt_after(self, reply: Reply) -> Prompting | None:
        """None if something comes first that cannot be supposed, such as the signing."""
        dialogue = self._dialogue()
        for answer in self._answers:
            dialogue.send(answer)
        answer = reply
        with suppress(StopIteration):
            for place in itertools.count(len(self._answers) + 1):
                match action := dialogue.send(answer):
                    case actions.Say() | actions.AskKeys() | actions.Listen():
                        return action
                    case actions.KeepAttempt() | actions.CompleteStep():
                        answer = SigningStatus.OPEN
                    case actions.DrawDigits():
                        self._drawn = place, (answer := self._draw_digits())
                    case _:
                        break
        return None
