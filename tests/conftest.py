import os
from pathlib import Path

import onnx
import pytest
from hypothesis import settings

from signatures.models import Organisation
from signatures.storage import vault
from speech.corpus import Corpus
from tests import published
from tests.harness import servers

pytest_plugins = ["tests.selection"]

SHARED = Path(os.environ.get("SAYSO_TEST_DATA", Path(__file__).resolve().parents[2] / "shared"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora, sample inputs and the speaker model."""
    if not (SHARED / "corpus").is_dir():
        pytest.skip("needs the test corpora: set SAYSO_TEST_DATA")
    return SHARED


@pytest.fixture(scope="session")
def statement_corpus(shared):
    return Corpus(shared / "corpus" / "statement")


@pytest.fixture(scope="session")
def speaker_model(shared):
    return shared / "models" / "campplus.onnx"


@pytest.fixture
def other_speaker_model(speaker_model, tmp_path):
    """It runs, but its embedding is not the expected one."""
    model = onnx.load(speaker_model)
    weights = max(model.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    weights.raw_data = onnx.numpy_helper.to_array(weights)[::-1].tobytes()
    onnx.save(model, other := tmp_path / "other.onnx")
    return other


@pytest.fixture(scope="session")
def word_model():
    return published.word_model() or pytest.skip("needs the word model, which cannot be fetched")


@pytest.fixture
def own_voice(settings):
    """Sayso can speak any English text."""
    settings.SAYSO_VOICES = published.voices("en") or pytest.skip("needs a voice, which cannot be fetched")
    return settings.SAYSO_VOICES


@pytest.fixture(scope="session")
def open_model():
    return published.open_model() or pytest.skip("needs the open model, which cannot be fetched")


@pytest.fixture
def organisation(db):
    vault._digest_key.cache_clear()  # it is kept in the database, which each test starts afresh
    return Organisation.objects.create(name="Test utility")


@pytest.fixture
def other_organisation(organisation):
    return Organisation.objects.create(name="Test insurer")


def started(kind, *arguments):
    if not kind.find():
        pytest.skip(f"needs {kind.program} on the PATH")
    with kind(*arguments) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    yield from started(servers.Postgres)


@pytest.fixture(scope="session")
def pgbouncer(postgres):
    yield from started(servers.PgBouncer, postgres)


@pytest.fixture(scope="session")
def redis():
    yield from started(servers.Redis)


@pytest.fixture(scope="session")
def s3():
    yield from started(servers.S3)
