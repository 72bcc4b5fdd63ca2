"""Asked for one term again, many people read the whole statement. That is heard as a reading."""

from compliance.engine.listening import Turn, listen_for_statement, listen_for_term
from compliance.engine.statement import Statement
from compliance.engine.verdict import Reason, Verdict
from speech.audio import Samples
from speech.word_model import WordModel

_ABOUT_THE_WHOLE = (Reason.ACCEPTED, Reason.TERM_MISSED, Reason.NEGATION, Reason.REFUSAL)


class Rereading(Verdict):
    """A verdict on the whole statement, from a turn that asked for a term."""


class TermOrRereading:
    """Listens for both at once."""

    def __init__(
        self, term: Statement, statement: Statement, min_share: float, *, word_model: WordModel | None = None
    ) -> None:
        self._term = listen_for_term(term, word_model=word_model)
        self._whole = listen_for_statement(statement, min_share, word_model=word_model)
        self._term_is_over = self._said_only_the_term = False

    def feed(self, samples: Samples) -> Turn:
        if self._said_only_the_term:
            return Turn.OVER
        self._term_is_over = self._term.feed(samples) is Turn.OVER
        if self._term_is_over and self._term.ended_in_a_pause and self._term.finish().accepted:
            self._said_only_the_term = True
            return Turn.OVER
        return self._whole.feed(samples)

    def provisional(self) -> Verdict | None:
        if not self._term_is_over and (term := self._term.provisional()):
            return term
        whole = self._whole.provisional()
        return whole and Rereading(**vars(whole))

    def finish(self) -> Verdict:
        if not self._said_only_the_term and (whole := self._whole.finish()).reason in _ABOUT_THE_WHOLE:
            return Rereading(**vars(whole))
        return self._term.finish()
