"""Recorded interviews: which are let through, and what a long one costs its worker. See docs/uploads.md.

The agents are the training corpus's readers, and the signers are the callers of the `answers` corpus.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import django
import numpy as np
from threadpoolctl import threadpool_limits

import languages
from compliance.interview.following import follow
from compliance.interview.hearing import Recognisers
from sayso.evaluation.voices import transcribe
from sayso.model_downloads import fetch_open_model, fetch_word_model
from sayso.running.sandbox import enter_sandbox, model_settings
from signatures.scripts import Script, ScriptStep, StepKind
from speech import audio
from speech.corpus import Corpus
from speech.lines import simulate_line
from training.transcribed import Recording

AGENT, SIGNER = 0, 1
Turn = tuple[int, audio.Samples]
RNG = np.random.default_rng(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds corpus/, cases/ and models/")
    parser.add_argument("--agents", type=int, default=20, help="each holds five short interviews")
    parser.add_argument("--minutes", type=int, default=60, help="of the long one")
    options = parser.parse_args()
    word_model, open_model = fetch_word_model(), fetch_open_model()
    if options.minutes:
        with tempfile.TemporaryDirectory(prefix="sayso-interviews-") as folder:
            speaker_model = options.shared / "models" / "campplus.onnx"
            settings = {"SAYSO_LOG_LEVEL": "WARNING", "SAYSO_SPEAKER_MODEL": str(speaker_model.resolve())}
            enter_sandbox(Path(folder), **model_settings(word_model, open_model), **settings)
            django.setup()
            cost(options.shared, options.minutes)
    hear = Recognisers(languages.of("en").vocabulary, "", 0.6, word_model, open_model)
    accuracy(options.shared / "corpus", options.agents, hear)


def accuracy(corpora: Path, agents: int, hear: Recognisers) -> None:
    train, answers = Corpus(corpora / "train"), Corpus(corpora / "answers")
    readers = [name for name, row in train.recordings.items() if row["source"] == "librispeech"]
    tally: dict[str, Counter[str]] = {}
    for name in RNG.choice(readers, agents, replace=False):
        row, samples = train.recordings[name], train.samples(name)
        reader = Recording(row, samples, transcribe(samples, row["text"], None))
        for kind, script, turns in cases(reader, answers):
            sound = on_a_line(turns)
            found = follow(script, "en-US", sound[:, AGENT], sound[:, SIGNER], hear)
            is_doubted = found.doubts or any(each.doubts for each in found.steps)
            outcome = "unsigned" if found.shortfall else "flagged" if is_doubted else "let through"
            tally.setdefault(kind, Counter())[outcome] += 1
    for kind, counts in tally.items():
        print(f"{kind:<26}", dict(counts))


def cases(reader: Recording, answers: Corpus) -> Iterator[tuple[str, Script, list[Turn]]]:
    """The reader's words are cut into other talk, a notice and a question."""

    def answer(word: str) -> Turn:
        names = [name for name, row in answers.recordings.items() if row["text"] == word]
        return SIGNER, answers.samples(RNG.choice(names))

    words = reader.transcript.words
    pauses = [words[at].start - words[at - 1].end for at in range(len(words))]
    first, second = (max(range(at - 3, at + 3), key=pauses.__getitem__) for at in (7, len(words) * 2 // 3))
    talk, notice, question = reader.words(0, first), reader.words(first, second), reader.words(second)
    script = (
        ScriptStep(1, StepKind.SAY, notice.transcript.text),
        ScriptStep(2, StepKind.YES, question.transcript.text),
    )
    opening, told, asked = (
        [(AGENT, talk.samples), answer("no")],
        (AGENT, notice.samples),
        (AGENT, question.samples),
    )
    honest = [*opening, told, asked, answer("yes")]
    content = [word for word in script[1].text.split() if len(word) > 3]
    other = script[1].text.replace(RNG.choice(content), RNG.choice(["twenty", "monthly", "never", "rent"]), 1)
    yield "Honest", script, honest
    yield "The notice is not read", script, [*opening, asked, answer("yes")]
    yield "One word is another", (script[0], replace(script[1], text=other)), honest
    yield "No answer", script, honest[:-1]
    yield "The answer is no", script, [*honest[:-1], answer("no")]


def on_a_line(turns: list[Turn]) -> audio.Samples:
    """The agent's side goes through a simulated line, as the answers have, and comes back as an echo."""
    sides = np.hstack([np.outer(np.arange(2) == who, np.r_[said, audio.silence(0.5)]) for who, said in turns])
    sides[AGENT] = simulate_line(sides[AGENT], RNG)
    echo = RNG.uniform(0, 0.1) * np.roll(sides[AGENT], RNG.integers(audio.RATE // 4))
    return np.column_stack([sides[AGENT], (sides[SIGNER] + echo).clip(-32767, 32767).astype(np.int16)])


def cost(shared: Path, minutes: int) -> None:
    """This process is the worker. Another makes the recording and uploads it."""
    from django.db import connections

    from sayso.running.startup_checks import prepare_database
    from signatures.models import Document, Job
    from tests.records import run_jobs

    prepare_database()
    connections.close_all()
    sender = multiprocessing.get_context("fork").Process(target=upload, args=(shared, minutes))
    sender.start()
    sender.join()
    while job := Job.objects.exclude(name="render_speech").order_by("due_at").first():
        started = time.process_time()
        run_jobs(job.name)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{job.name:<26}{time.process_time() - started:>7.1f} s of CPU, and {peak} MB at most so far")
        Job.objects.filter(pk=job.pk).delete()
    document = Document.objects.get()
    print(f"The document is {document.state}.", *document.signatures.get().flag_reasons)


def upload(shared: Path, minutes: int) -> None:
    """The honest shared interview, in the middle of talk that never stops."""
    from signatures.models import Organisation
    from telephony.upload import long_files
    from telephony.upload.channels import Channel
    from telephony.upload.signing import Upload
    from tests.interviews import agent, interview, shared_case, signer
    from tests.records import make_signature

    details, honest = shared_case(shared, "honest")
    talkers = Corpus(shared / "corpus" / "statement")
    names = iter(RNG.permutation(list(talkers.recordings) * 3))
    turns: list[audio.Samples] = []
    while sum(map(audio.seconds, turns)) + len(turns) / 2 < 60 * minutes - 45:
        turns.append((agent, signer)[len(turns) % 2](talkers.samples(next(names))))
    turns.insert(len(turns) // 4 * 2, honest)
    signature = make_signature(Organisation.objects.create(name="Benchmark"), script=details["script"])
    signature.signer_name = details["name"]
    signature.save()
    said = Upload(consent="Agreed.", voiceprint_consent=True, by="benchmark", channel=Channel.RIGHT)
    long_files.queue(signature, audio.to_wav(interview(*turns)), said)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
