import csv
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from sayso.demo import cast
from sayso.running.sandbox import model_settings

SAID = "our offices are open on weekday mornings and [parking] is available behind the library"
OTHER = SAID.replace("parking", "coffee")


def evaluate(folder, readings, no_download=True):
    shutil.copy(cast.WRONG_PAGE.path, folder / "one.wav")
    (folder / "recordings.csv").write_text("recording,path\none,one.wav\n")
    (folder / "readings.csv").write_text(readings)
    report = StringIO()
    call_command(
        "evaluate_readings", folder, verdicts=folder / "out.csv", no_download=no_download, stdout=report
    )
    with (folder / "out.csv").open() as file:
        return list(csv.reader(file)), report.getvalue()


def test_a_corpus_without_labels_gets_its_verdicts_and_no_report(tmp_path):
    rows, report = evaluate(tmp_path, f"recording,statement\none,{SAID}\none,{OTHER}\n")
    assert rows == [
        ["recording", "statement", "verdict", "stands"],
        ["one", SAID, "accept", "false"],
        ["one", OTHER, "reprompt", "false"],
    ]
    assert report == ""


@pytest.mark.parametrize(
    ("language", "verdict"), [("", "reprompt"), ("es-MX", "reprompt"), ("ru", "accept"), ("cy", "accept")]
)
def test_only_a_language_that_is_checked_in_the_call_can_be_asked_again(tmp_path, language, verdict):
    rows, _ = evaluate(tmp_path, f"recording,statement,language\none,acepto pagar toda la renta,{language}\n")
    assert rows[1][2:] == [verdict, "false"]


def test_the_word_model_is_fetched_if_it_is_damaged_and_the_report_says_what_listened(
    tmp_path, word_model, open_model, monkeypatch, capsys
):
    for name, value in model_settings(None, open_model).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SAYSO_DATA_DIR", str(tmp_path))
    evaluate(tmp_path, f"recording,statement\none,{SAID}\n")
    assert "Without the word model" in capsys.readouterr().err

    weights = tmp_path / "models/openai/whisper-tiny/model.safetensors"
    weights.parent.mkdir(parents=True)
    weights.write_text("cut short")
    rows, _ = evaluate(tmp_path, f"recording,statement\none,{SAID}\none,{OTHER}\n", no_download=False)
    assert "Heard with openai/whisper-tiny" in capsys.readouterr().err
    assert [row[2] for row in rows[1:]] == ["accept", "reprompt"]
    assert weights.stat().st_size == word_model.weights.stat().st_size


def test_a_reading_stands_only_if_the_second_hearing_bears_it_out(tmp_path, word_model, open_model, settings):
    settings.SAYSO_WORD_MODEL, settings.SAYSO_OPEN_MODEL = word_model, open_model
    rows, _ = evaluate(tmp_path, f"recording,statement\none,{SAID}\none,{SAID.replace('open', 'shut')}\n")
    assert [row[2:] for row in rows[1:]] == [["accept", "true"], ["accept", "false"]]


def test_labels_shape_the_report_and_not_the_verdict(tmp_path):
    _, report = evaluate(tmp_path, f"recording,statement,expected,kind\none,{SAID},reprompt,mislabelled\n")
    assert report.splitlines()[1].split()[:4] == ["mislabelled", "reprompt", "1", "100.0"]


@pytest.mark.parametrize(
    ("row", "message"), [("two,hello", "does not list two"), ("one,", "Line 2"), ("one,[hello", "Line 2")]
)
def test_a_bad_row_is_named_and_nothing_is_written(tmp_path, row, message):
    with pytest.raises(CommandError, match=message):
        evaluate(tmp_path, f"recording,statement\n{row}\n")
    assert not (tmp_path / "out.csv").exists()
