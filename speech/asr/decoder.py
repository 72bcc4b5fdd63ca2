"""PocketSphinx, decoding the acoustic model's frames against a grammar while they arrive."""

import math
from collections import Counter, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, finalize

import pocketsphinx

from speech.asr.acoustic_model import ALL_STATES, AcousticModel, Phones
from speech.audio import Floats

Label = TypeVar("Label", bound=Hashable)

PAUSE: Phones = ("SIL",)
UNKNOWN_SPEECH: Phones = ("+SPN+",)

# What a frame of unknown speech costs beside a perfect match. A word that fits worse than this goes unheard.
UNKNOWN_COST = 8.5

_FILLERS = {PAUSE: "<sil>", UNKNOWN_SPEECH: "[SPEECH]"}
_MAX_ACTIVE = 1500  # phones in play at once, beyond which the beam narrows
_MOST_SPARE, _MOST_WORDS = 8, 4000  # decoders kept for later turns, and the words that one may have learnt
BEAM = 58  # paths that fall this far behind the best are dropped


class Arc(NamedTuple, Generic[Label]):
    source: int
    target: int
    phones: Phones
    cost: float  # in the natural logarithms of the acoustic scores
    label: Label | None = None  # pauses and unknown speech have none


@dataclass(frozen=True)
class Segment(Generic[Label]):
    label: Label | None
    phones: Phones
    start: int  # frames
    end: int


class _Sphinx:
    """One of PocketSphinx's decoders. Making it costs as much as a second of speech does, so it is reused."""

    def __init__(self, model: AcousticModel) -> None:
        self.decoder = pocketsphinx.Decoder(
            hmm=str(model.folder),
            lm=None,
            dict=None,
            loglevel="FATAL",
            fsgusefiller=False,
            fsgusealtpron=False,
            bestpath=False,
            lw=1.0,
            wip=1.0,
            maxhmmpf=_MAX_ACTIVE,
        )
        self.names: dict[tuple[Phones, int], str] = {}

    def name_of(self, phones: Phones, homophone: int) -> str:
        if (name := self.names.get((phones, homophone))) is None:
            name = self.names[phones, homophone] = str(len(self.names))
            self.decoder.add_word(name, " ".join(phones), update=False)
        return name

    def start(self, transitions: list[tuple[int, int, float, str]], beam: float) -> None:
        for setting in ("beam", "pbeam", "wbeam"):
            self.decoder.config[setting] = math.exp(-beam)
        self.decoder.add_fsg("turn", self.decoder.create_fsg("turn", 0, 0, transitions))
        self.decoder.activate_search("turn")
        self.decoder.start_utt()

    def retire(self, spare: deque["_Sphinx"]) -> None:
        self.decoder.end_utt()
        self.decoder.remove_search("turn")
        if len(self.names) < _MOST_WORDS:
            spare.append(self)


_spare: WeakKeyDictionary[AcousticModel, deque[_Sphinx]] = WeakKeyDictionary()


class Decoder(Generic[Label]):
    """Decodes one turn. It knows only its grammar's words, and those by number, so no text can upset it."""

    def __init__(
        self, model: AcousticModel, arcs: Iterable[Arc[Label]], beam: float = BEAM, start: int = 0
    ) -> None:
        """The path may end in any state."""
        spare = _spare.setdefault(model, deque(maxlen=_MOST_SPARE))
        try:
            sphinx = spare.pop()
        except IndexError:
            sphinx = _Sphinx(model)
        names: dict[tuple[Label | None, Phones], str] = {(None, p): name for p, name in _FILLERS.items()}
        homophones = Counter[Phones]()
        states, transitions = {start: 0}, []  # every number up to the highest costs time, used or not
        for source, target, phones, cost, label in arcs:
            name = names.get((label, phones))
            if name is None:
                name = names[label, phones] = sphinx.name_of(phones, homophones[phones])
                homophones[phones] += 1
            ends = states.setdefault(source, len(states)), states.setdefault(target, len(states))
            transitions.append((*ends, math.exp(-cost), name))
        sphinx.start(transitions, beam)
        self._decoder, self._words = sphinx.decoder, {name: word for word, name in names.items()}
        finalize(self, sphinx.retire, spare)

    def feed(self, vectors: Floats) -> None:
        vectors = vectors.copy()
        vectors[:, ALL_STATES] -= UNKNOWN_COST  # only the unknown state's Gaussian heeds this element
        self._decoder.process_cep(vectors.tobytes())

    def segments(self) -> list[Segment[Label]]:
        """The best path so far."""
        return [
            Segment(*self._words[segment.word], segment.start_frame, segment.end_frame + 1)
            for segment in self._decoder.seg() or ()
        ]
