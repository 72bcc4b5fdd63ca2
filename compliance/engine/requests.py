"""Asked to read, a caller may ask to be read to instead."""

from itertools import combinations

import numpy as np

from compliance.engine.listening import Turn, judge_whole, listen_for_statement, listen_for_term
from compliance.engine.statement import Part, Statement, Words
from compliance.engine.verdict import Reason, Verdict
from languages.vocabulary import Vocabulary
from speech import audio
from speech.word_model import WordModel

_LONGEST = 20 * audio.RATE  # samples of a turn that may be a request, with the silence around it
_QUIET = 0.3  # seconds
_NO_READING = (Reason.STOPPED_EARLY, Reason.TOO_FEW_WORDS)  # a refusal is never explained away


class RequestToHear(Verdict):
    """The caller did not read, and asked to hear the statement."""


class ReadingOrRequest:
    """Only a short turn that is no reading is heard again, so a reader pays nothing for this."""

    def __init__(
        self, statement: Statement, min_share: float, *, word_model: WordModel | None = None
    ) -> None:
        self._reading = listen_for_statement(statement, min_share, word_model=word_model)
        self._vocabulary, self._word_model = statement.vocabulary, word_model
        self._fed: list[audio.Samples] = []

    def feed(self, samples: audio.Samples) -> Turn:
        if self._reading.length <= _LONGEST:
            self._fed.append(samples)
        return self._reading.feed(samples)

    def provisional(self) -> Verdict | None:
        return self._reading.provisional()

    def finish(self) -> Verdict:
        verdict = self._reading.finish()
        if verdict.reason not in _NO_READING or self._reading.length > _LONGEST:
            return verdict
        asked = asks_to_hear(np.concatenate(self._fed), self._vocabulary, self._word_model)
        return RequestToHear(**vars(verdict)) if asked else verdict


def asks_to_hear(samples: audio.Samples, vocabulary: Vocabulary, word_model: WordModel | None) -> bool:
    """Other words may surround a request, so its place is found first, and then judged alone, as a term."""

    def hear(ways: list[Words], sound: audio.Samples) -> Verdict:
        term = Statement((Part(tuple(ways), term=0),), vocabulary)
        return judge_whole(listen_for_term(term, word_model=word_model), sound)

    requests = [tuple(each.split()) for each in vocabulary.answers.requests_to_hear]
    words, quiet = hear(requests, samples).transcript.words, audio.silence(_QUIET)
    for first, last in combinations(range(len(words)), 2):
        if (said := tuple(word.text for word in words[first : last + 1])) in requests:
            span = samples[round(words[first].start * audio.RATE) : round(words[last].end * audio.RATE)]
            if hear([said], np.concatenate([quiet, span, quiet])).accepted:
                return True
    return False
