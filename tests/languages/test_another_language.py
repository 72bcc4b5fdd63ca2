"""A third language is one folder, and no other change."""

import sys

import pytest

import languages
from telephony.packs import shipped
from telephony.prompts import Prompt
from tests.partners.client import Api

GALICIAN = """
from dataclasses import replace
from pathlib import Path

from languages.es.language import LANGUAGE as SPANISH
from languages.locales import Locale

LANGUAGE = replace(
    SPANISH,
    code="gl",
    name="Galician",
    locales=(Locale("gl-ES", "Galician (Spain)", "day-first", decimal_mark=","),),
    folder=Path(__file__).parent,
)
"""


@pytest.fixture
def galician(tmp_path, monkeypatch):
    """It borrows Spanish rules and audio."""
    (folder := tmp_path / "gl").mkdir()
    (folder / "__init__.py").touch()
    (folder / "language.py").write_text(GALICIAN)
    (folder / "script.tsv").write_text("prompts/goodbye.wav\tGoodbye.\tAdeus.\n")
    monkeypatch.setattr(languages, "__path__", [*languages.__path__, str(tmp_path)])
    caches = (languages.spoken, languages.locales)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()
    del sys.modules["languages.gl"], sys.modules["languages.gl.language"]


def test_a_folder_is_found_and_its_statements_are_read(galician, organisation):
    api = Api(organisation)

    signature = api.signature({"language": "gl"}, statement="Eu acepto pagar 1.250 € cada mes pola vivenda.")

    assert api.read("languages") == ["en", "es", "gl"]
    assert "[mil doscientos cincuenta euros]" in signature["spoken_form"]


def test_its_prompts_are_played_and_the_main_number_offers_it(galician):
    offered = shipped.following(shipped.pack_of("es"))

    assert offered.spoken([Prompt.GOODBYE])[0].caption == "Adeus."
