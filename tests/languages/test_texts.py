"""Whatever a signer reads has its translation, in every language that Sayso speaks."""

import ast
import gettext
import io
import os
import re
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from django.core.management import call_command

import languages
from telephony.packs import shipped
from telephony.prompts import Prompt, file_of
from tests.programs import needs

ROOT = Path(languages.__file__).parents[1]
TRANSLATIONS = [language for language in languages.spoken().values() if language.code != "en"]
in_every_translation = pytest.mark.parametrize("language", TRANSLATIONS, ids=lambda language: language.code)


def catalogue_of(language):
    return language.folder / "locale" / language.code / "LC_MESSAGES" / "django.po"


def messages_in(catalogue):
    unwrapped = subprocess.run(["msgcat", "--no-wrap", catalogue], capture_output=True, text=True, check=True)
    return set(map(ast.literal_eval, re.findall(r'(?m)^msgid (".+")$', unwrapped.stdout)))


def compiled(data):
    return gettext.GNUTranslations(io.BytesIO(data))._catalog


@pytest.mark.slow
@in_every_translation
def test_every_marked_text_is_in_the_catalogue_and_no_other(language, settings, tmp_path):
    needs("xgettext")
    only_text = shutil.ignore_patterns("*.wav", "*.ttf", "__pycache__", "migrations", "desk")
    for folder in ("partners", "signatures", "telephony", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=only_text)
    (tmp_path / "locale").mkdir()
    settings.LOCALE_PATHS = []
    with chdir(tmp_path):
        call_command("makemessages", locale=["xx"], verbosity=0)

    assert messages_in(catalogue_of(language)) == messages_in(tmp_path / "locale/xx/LC_MESSAGES/django.po")


@in_every_translation
def test_the_catalogue_is_complete_and_compiled(language):
    needs("msgfmt")
    catalogue = catalogue_of(language)
    command = ["msgfmt", "--check-format", "--statistics", "-o", "-", catalogue]
    made = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"LC_ALL": "C"})

    assert re.fullmatch(rb"\d+ translated messages\.\n", made.stderr)
    assert compiled(catalogue.with_suffix(".mo").read_bytes()) == compiled(made.stdout)


@in_every_translation
def test_every_prompt_is_translated_from_todays_english(language):
    rows = [line.split("\t") for line in (language.folder / "script.tsv").read_text().splitlines()]

    assert not {(file_of(each), each.value) for each in Prompt} - {
        (file, english) for file, english, _ in rows
    }


@in_every_translation
def test_every_prompt_and_digit_has_its_audio(language):
    assert set(shipped.pack_of(language.code).own_voice) == {*Prompt, *language.vocabulary.digits}
