import csv
import math
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from sayso.demo import cast
from speech import audio
from speech.corpus import Corpus

SPEAKERS = ("libri-3664", "libri-8226", "libri-4640", "libri-3526")


@pytest.fixture(autouse=True)
def _with_speaker_model(settings, speaker_model, request):
    settings.SAYSO_SPEAKER_MODEL = speaker_model
    settings.SAYSO_CACHE_DIR = request.config.cache.mkdir("speaker-model")


def write(folder, **tables):
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)


def evaluate(folder, *arguments, method="neural"):
    printed, scores = StringIO(), folder / "scores.csv"
    call_command(
        "evaluate_voices", folder, "--method", method, "--scores", scores, *arguments, stdout=printed
    )
    return printed.getvalue(), Corpus(folder).table("scores")


@pytest.fixture
def unlabelled(tmp_path):
    (tmp_path / "silence.wav").write_bytes(audio.to_wav(audio.silence(3)))
    readings = (cast.TENANCY, cast.INSURANCE, cast.BENEFIT)
    write(
        tmp_path,
        recordings=[("recording", "path"), *((r.name, r.path) for r in readings), ("silence", "silence.wav")],
        enrolments=[("model", "recording"), ("john", "tenancy"), ("mute", "silence")],
        trials=[
            ("model", "recording", "text"),
            *(("john", name, 'any, "text"') for name in ("insurance", "benefit", "silence")),
            ("mute", "benefit", ""),
        ],
    )
    return tmp_path


def test_without_labels_every_trial_still_gets_a_finite_score_and_an_outcome(unlabelled):
    printed, rows = evaluate(unlabelled)
    assert list(rows[0]) == ["model", "recording", "text", "score", "outcome"]
    assert [row["outcome"] for row in rows] == ["match", "mismatch", "inconclusive", "inconclusive"]
    assert rows[0]["text"] == 'any, "text"'
    assert all(math.isfinite(float(row["score"])) for row in rows)
    assert "no error rates" in printed


def test_a_trial_is_judged_without_knowledge_of_the_others(unlabelled):
    _, together = evaluate(unlabelled)
    write(unlabelled, trials=[("model", "recording", "text"), ("john", "benefit", 'any, "text"')])
    assert evaluate(unlabelled)[1] == together[1:2]


def test_labels_give_a_report_a_plot_and_the_published_protocol(tmp_path, statement_corpus):
    rows = [statement_corpus.recordings[f"{speaker}-{call}"] for speaker in SPEAKERS for call in (1, 3)]
    write(
        tmp_path,
        recordings=[
            rows[0],
            *((row | {"path": statement_corpus.folder / row["path"]}).values() for row in rows),
        ],
        enrolments=[("model", "recording"), *((speaker, f"{speaker}-1") for speaker in SPEAKERS)],
        trials=[
            ("model", "recording", "text", "kind", "condition"),
            *(
                (model, f"{caller}-3", "", "target" if caller == model else "impostor", "other-line")
                for model in SPEAKERS
                for caller in SPEAKERS
            ),
        ],
    )
    printed, _ = evaluate(tmp_path, "--det", tmp_path / "det.png", "--jackknife")
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    for group in ("all", "condition other-line", "source librispeech", "accent native"):
        assert any(line.startswith(f"{group} 4 12 0.00 0.00 to 0.00") for line in lines)
    assert "neural top 10% 0.00 no trials 0.00" in lines
    assert (tmp_path / "det.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"trials": [("model", "recording")]}, "no column named text"),
        ({"trials": [("model", "recording", "text"), ("ann", "benefit", "")]}, "Line 2 of trials.csv.*ann"),
        ({"enrolments": [("model", "recording"), ("john", "lost")]}, "Line 2 of enrolments.csv.*lost"),
    ],
)
def test_a_faulty_table_is_named_and_nothing_is_written(unlabelled, tables, cause):
    write(unlabelled, **tables)
    with pytest.raises(CommandError, match=cause):
        evaluate(unlabelled)
    assert not (unlabelled / "scores.csv").exists()


def test_a_file_that_is_not_audio_is_named(unlabelled):
    (unlabelled / "silence.wav").write_text("not audio")
    with pytest.raises(CommandError, match=r"silence\.wav"):
        evaluate(unlabelled)


def test_an_unknown_method_and_a_missing_speaker_model_are_explained(unlabelled, settings):
    with pytest.raises(CommandError, match=r"Choose from .*neural"):
        evaluate(unlabelled, method="best")
    settings.SAYSO_SPEAKER_MODEL = None
    with pytest.raises(CommandError, match="needs the speaker model"):
        evaluate(unlabelled)
