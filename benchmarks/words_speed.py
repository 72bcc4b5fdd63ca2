"""What the word check costs, beside PocketSphinx as it comes."""

import time
from collections.abc import Iterator

import numpy as np
import psutil
from pocketsphinx import Decoder
from scipy import signal

from compliance.engine.listening import Turn, judge, listen_for_statement, warm_up
from compliance.second_hearing.hearing import hear_again
from compliance.statements import parse_spoken
from compliance.statements.parsing import MAX_WORDS
from sayso.evaluation.word_checks import WordChecks
from speech.audio import RATE, Samples, chunks, seconds, silence
from speech.word_model import WordModel
from training.words.readers import Reader

_CALLS = 25


def speed(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    model = checks.word_model
    warm_up(model)
    stock = Decoder(lm=None, loglevel="FATAL")
    readers = readers[:: max(1, len(readers) // 60)]
    ours = peer = 0.0
    answers, answers_cpu, waits = [], [], []
    for reader in readers:
        peer += stock_cpu(stock, reader.words, reader.samples)
        began = time.process_time()
        judge(listen_for_statement(reader.statement(), word_model=model), reader.samples)
        ours += time.process_time() - began

        listener = listen_for_statement(reader.statement(), word_model=model)
        for chunk in chunks(np.concatenate([reader.samples, silence(6)])):
            asked, asked_cpu = time.perf_counter(), time.process_time()
            turn = listener.feed(chunk)
            verdict = listener.provisional() if turn is Turn.PAUSED else None
            if verdict := listener.finish() if turn is Turn.OVER else verdict:
                break
        answers.append(1000 * (time.perf_counter() - asked))
        answers_cpu.append(1000 * (time.process_time() - asked_cpu))
        if verdict and verdict.accepted:
            waits.append(listener.length / RATE - verdict.transcript.words[-1].end)
    audio = sum(seconds(reader.samples) for reader in readers)
    yield f"CPU for each second of audio: {1000 * ours / audio:.1f} ms; stock {1000 * peer / audio:.1f} ms"
    yield (
        f"Making the first verdict, 95th percentile of {len(answers)}: {np.percentile(answers, 95):.0f} ms"
        f" ({np.percentile(answers_cpu, 95):.0f} ms of CPU)"
    )
    yield "Last word to the audio that gives a verdict: median {:.2f} s, 95th percentile {:.2f} s".format(
        *np.percentile(waits, [50, 95])
    )
    yield f"Memory for each of {_CALLS} turns at once: {_megabytes_each(readers[:_CALLS], model):.1f} MB"


def stock_cpu(decoder: Decoder, words: list[str], samples: Samples) -> float:
    """The stock model and search, with a grammar in which any word may be left out."""
    words = [word for word in words if decoder.lookup_word(word)]
    arcs = [arc for n, word in enumerate(words) for arc in ((n, n + 1, 0.9, word), (n, n + 1, 0.1))]
    began = time.process_time()
    decoder.add_fsg("statement", decoder.create_fsg("statement", 0, len(words), arcs))
    decoder.activate_search("statement")
    wideband = signal.resample_poly(samples.astype(float), 2, 1).clip(-32768, 32767).astype(np.int16)
    decoder.start_utt()
    decoder.process_raw(wideband.tobytes(), full_utt=True)
    decoder.end_utt()
    decoder.hyp()
    return time.process_time() - began


def _megabytes_each(readers: list[Reader], model: WordModel | None) -> float:
    before = psutil.Process().memory_info().rss
    listeners = [listen_for_statement(reader.statement(), word_model=model) for reader in readers]
    for listener, reader in zip(listeners, readers, strict=True):
        listener.feed(reader.samples)
    return (psutil.Process().memory_info().rss - before) / len(listeners) / 2**20


def length(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """The ten wordiest readings one by one, and then joined into one statement."""
    model = checks.word_model
    warm_up(model)
    ten = sorted(readers, key=lambda reader: len(reader.words))[-10:]
    began = time.process_time()
    for reader in ten:
        judge(listen_for_statement(reader.statement(), word_model=model), reader.samples)
    usual = (time.process_time() - began) / len(ten)
    words = [word for reader in ten for word in reader.words]
    began = time.process_time()
    listener = listen_for_statement(parse_spoken(" ".join(words)), word_model=model)
    verdict = judge(listener, np.concatenate([reader.samples for reader in ten]))
    cost = (time.process_time() - began) / usual
    yield f"Ten times the length ({len(words)} words, {verdict.reason}): {cost:.1f} times the CPU"


def second_hearing(readers: list[Reader], checks: WordChecks) -> Iterator[str]:
    """Readings one by one, and then the wordiest joined into a statement of up to 600 words."""
    assert checks.open_model, "this part needs the open model"

    def cpu_for_12_seconds(words: list[str], samples: Samples) -> float:
        assert checks.open_model
        began = time.process_time()
        hear_again(parse_spoken(" ".join(words)), samples, checks.open_model, checks.word_model)
        return (time.process_time() - began) * 12 / seconds(samples)

    cpu_for_12_seconds(readers[0].words, readers[0].samples)  # which loads the models
    usual = [cpu_for_12_seconds(r.words, r.samples) for r in readers[:: max(1, len(readers) // 30)]]
    yield f"Second hearing, CPU for each 12 s, mean of {len(usual)} readings: {np.mean(usual):.2f} s"
    wordiest = sorted(readers, key=lambda reader: -len(reader.words))
    joined = wordiest[: np.searchsorted(np.cumsum([len(r.words) for r in wordiest]), MAX_WORDS)]
    words = [word for reader in joined for word in reader.words]
    long = cpu_for_12_seconds(words, np.concatenate([reader.samples for reader in joined]))
    yield f"The same in a statement of {len(words)} words: {long:.2f} s"
