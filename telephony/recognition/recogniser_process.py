"""What a recogniser process is asked to do: hold each turn's listener, by number. It imports no Django."""

import gc
from collections.abc import Callable
from typing import Any, Protocol

from compliance.engine.listening import Turn, warm_up
from speech.audio import Samples
from speech.word_model import WordModel


class TurnListener(Protocol):
    """A listener for words, or for sound alone."""

    def feed(self, samples: Samples) -> Turn: ...

    def provisional(self) -> Any:
        """In a pause: what `finish` is likely to give, if the answer is complete and acceptable."""

    def finish(self) -> Any: ...


MakeListener = Callable[[], TurnListener]  # it is pickled, and called in a recogniser process

_listeners: dict[int, TurnListener] = {}


def start(word_model: WordModel | None) -> None:
    warm_up(word_model)
    gc.freeze()
    gc.set_threshold(50_000)  # a grammar is thousands of tuples, and none is in a cycle


def begin(number: int, make_listener: MakeListener) -> None:
    _listeners[number] = make_listener()


def feed(number: int, samples: Samples, wants_provisional: bool) -> tuple[Turn, Any]:
    listener = _listeners[number]
    turn = listener.feed(samples)
    return turn, listener.provisional() if wants_provisional and turn is Turn.PAUSED else None


def finish(number: int) -> Any:
    return _listeners[number].finish()


def forget(number: int) -> None:
    _listeners.pop(number, None)
