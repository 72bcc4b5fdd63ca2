import shutil

from telephony import prompts
from telephony.models import PromptPack
from tests.desk.people import url


def test_an_administrator_adds_a_language_is_told_what_it_lacks_and_removes_it(administrator, tmp_path):
    archive = shutil.make_archive(tmp_path / "pack", "zip", prompts.ENGLISH, "vocabulary")

    def add(**more):
        with (tmp_path / archive).open("rb") as file:
            return administrator.post(url("languages_add"), {"language": "cy", "file": file, **more})

    assert "These prompts are missing: all " in add().text
    assert add(english_prompts="on").status_code == 302
    assert "prompts/greeting.wav" in administrator.get(url("languages_script")).text
    pack = PromptPack.objects.get()
    assert url("languages_remove", pack) in administrator.get(url("languages")).text
    assert (pack.language, pack.words, pack.voices) == ("cy", 12, 3)
    administrator.post(url("languages_remove", pack))
    assert not PromptPack.objects.exists()
