import csv
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from sayso.demo import cast

SAID = "our offices are open on weekday mornings and [parking] is available behind the library"
OTHER = SAID.replace("parking", "coffee")


def evaluate(folder, readings):
    shutil.copy(cast.WRONG_PAGE.path, folder / "one.wav")
    (folder / "recordings.csv").write_text("recording,path\none,one.wav\n")
    (folder / "readings.csv").write_text(readings)
    call_command("evaluate_readings", folder, verdicts=folder / "out.csv", stdout=(report := StringIO()))
    with (folder / "out.csv").open() as file:
        return list(csv.reader(file)), report.getvalue()


def test_a_corpus_without_labels_gets_its_verdicts_and_no_report(tmp_path):
    rows, report = evaluate(tmp_path, f"recording,statement\none,{SAID}\none,{OTHER}\n")
    assert rows == [
        ["recording", "statement", "verdict"],
        ["one", SAID, "accept"],
        ["one", OTHER, "reprompt"],
    ]
    assert report == ""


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
