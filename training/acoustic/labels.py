"""Forced alignment with the network, which hears telephone speech better than the stock model does."""

import numpy as np

from languages.en.vocabulary import VOCABULARY as ENGLISH
from languages.vocabulary import Vocabulary
from speech.asr.acoustic_model import SILENCE, STRIDE, AcousticModel, score_recording
from speech.asr.alignment import align
from speech.asr.decoder import PAUSE, Arc, Decoder, Segment
from speech.asr.sphinx_files import Integers
from speech.audio import Floats, Samples


def force(
    model: AcousticModel, vectors: Floats, words: list[str], vocabulary: Vocabulary = ENGLISH
) -> list[Segment[int]]:
    """Pauses, and the words labelled by their numbers. Words are missing if the decoder loses its way."""
    arcs = [
        Arc(n, n + 1, phones, 0, n)
        for n, word in enumerate(words)
        for phones in vocabulary.pronunciations(word)
    ]
    decoder = Decoder(model, [*arcs, *(Arc(n, n, PAUSE, 2) for n in range(len(words) + 1))], beam=200)
    decoder.feed(vectors)
    return decoder.segments()


def relabel(model: AcousticModel, samples: Samples, words: list[str], earlier: Integers) -> Integers:
    """The model's state for every 10 ms, or the earlier labels if it cannot find all the words."""
    states = states_of(model, score_recording(model, samples).vectors, words, ENGLISH)
    return earlier if states is None else states[: len(earlier)]


def states_of(
    model: AcousticModel, vectors: Floats, words: list[str], vocabulary: Vocabulary
) -> Integers | None:
    segments = force(model, vectors, words, vocabulary)
    spoken = [segment for segment in segments if segment.label is not None]
    if len(spoken) < len(words):
        return None
    states = np.full(len(vectors), SILENCE)
    for segment, alignment in zip(spoken, align(model, vectors, segments), strict=True):
        states[segment.start : segment.end] = alignment.states
    return states.repeat(STRIDE)
