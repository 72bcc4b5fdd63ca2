"""A quick guess at whether a reader has just said the last words, long before the decoder gets there."""

from collections.abc import Iterable, Iterator

import numpy as np

from compliance.engine.decoding.grammar import Token
from compliance.engine.decoding.script import Slot
from speech.asr.acoustic_model import FRAME_RATE, SILENCE, AcousticModel, Phones
from speech.asr.alignment import PHONE_SKIPS
from speech.asr.decoder import Arc
from speech.audio import Floats
from speech.hmm.viterbi import Trellis, best_scores

SPAN = 3 * FRAME_RATE  # frames in which the words are looked for

_WORDS = 3
_OTHER_SPEECH_FIT = -6.0
_BENEFIT_OF_THE_DOUBT = 30.0  # for a last word that is short or unclear
_WORST_FIT = -12.0  # of one frame, so that a single odd sound does not hide the words


class LastWords:
    def __init__(self, model: AcousticModel, last_node: int, grammar: Iterable[Arc[Token]]) -> None:
        self._model = model
        sounds: dict[Slot, Phones] = {}
        for arc in grammar:
            if isinstance(arc.label, Slot) and arc.source == arc.label.source:
                sounds.setdefault(arc.label, arc.phones)  # the first is the usual way to say it
        self._endings = list(set(_leading_to(last_node, _WORDS, sounds)))

    def end(self, vectors: Floats) -> bool:
        """Whether these frames end with the words and then silence, and not a word short of that."""
        trellises = [self._trellis(vectors, words, ends_in_silence=True) for words in self._endings]
        trellises += [self._trellis(vectors, words[:-1], ends_in_silence=False) for words in self._endings]
        whole, short = best_scores(trellises).reshape(2, -1).max(axis=1)
        return bool(whole > max(0, short - _BENEFIT_OF_THE_DOUBT))

    def _trellis(self, vectors: Floats, words: tuple[Phones, ...], *, ends_in_silence: bool) -> Trellis:
        """Anything, and then the words with a pause after each, scored against just anything."""
        states, skips = [SILENCE], [0.0]
        for phones in words:
            states += [*self._model.states(phones, "SIL", "SIL"), SILENCE]
            skips += [*PHONE_SKIPS * len(phones), 0]
        scores = self._model.scores(vectors, np.array(states)).clip(_WORST_FIT)
        anything = scores[:, 0] = scores[:, 0].clip(_OTHER_SPEECH_FIT)
        if not ends_in_silence:
            scores[:, -1] = anything
        return Trellis(scores - anything[:, None], np.array(skips))


def _leading_to(node: int, count: int, sounds: dict[Slot, Phones]) -> Iterator[tuple[Phones, ...]]:
    """Every way to say the last `count` words before a node, or as many as there are."""
    last = [slot for slot in sounds if slot.target == node] if count else []
    if not last:
        yield ()
    for slot in last:
        yield from ((*before, sounds[slot]) for before in _leading_to(slot.source, count - 1, sounds))
