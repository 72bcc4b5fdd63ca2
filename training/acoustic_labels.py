"""Labels the corpus afresh with the network, which hears telephone speech better than the stock model."""

import numpy as np

from speech.acoustic_model import SILENCE, STRIDE, AcousticModel, Frames, FrameScorer
from speech.alignment import align
from speech.audio import Samples
from speech.decoder import PAUSE, Arc, Decoder
from speech.pronunciation import pronunciations
from speech.sphinx_files import Integers


def relabel(model: AcousticModel, samples: Samples, words: list[str], earlier: Integers) -> Integers:
    """The model's state for every 10 ms, or the earlier labels if it loses its way in the words."""
    arcs = [Arc(n, n + 1, phones, 0, n) for n, word in enumerate(words) for phones in pronunciations(word)]
    decoder = Decoder(model, [*arcs, *(Arc(n, n, PAUSE, 2) for n in range(len(words) + 1))], beam=200)
    scorer = FrameScorer(model)
    vectors = Frames.join([*scorer.feed(samples), *scorer.flush()]).vectors
    decoder.feed(vectors)
    segments = decoder.segments()
    spoken = [segment for segment in segments if segment.label is not None]
    if len(spoken) < len(words):
        return earlier
    states = np.full(len(vectors), SILENCE)
    for segment, alignment in zip(spoken, align(model, vectors, segments), strict=True):
        states[segment.start : segment.end] = alignment.states
    return states.repeat(STRIDE)[: len(earlier)]
