"""Which `make` target runs each test, and which tests share a process."""

import os
from pathlib import Path

import pytest

END_TO_END = Path(__file__).with_name("end_to_end")
STORED = Path(__file__).with_name("stored")
SLOW_FIXTURES = {"live_server", "open_model", "own_voice", "word_model", "postgres", "redis", "s3"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if is_slow(item):
            item.add_marker("slow")
        if uses_database(item) and not is_marked(item, "on_sqlite_only"):
            item.add_marker("record")
        # A file's tests share their servers. The calls that run in real time must not starve one another.
        in_real_time = item.path.is_relative_to(END_TO_END / "reach")
        item.add_marker(pytest.mark.xdist_group("reach" if in_real_time else item.path.stem))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session):
    """The longest go first, so that the workers finish together."""
    session.items.sort(key=lambda item: not item.path.is_relative_to(END_TO_END))


def is_slow(item):
    starts_sayso = item.path.is_relative_to(END_TO_END) or item.path.is_relative_to(STORED)
    measures_a_corpus = "shared" in item.fixturenames and not uses_database(item)
    needs_more = is_marked(item, "production") or not SLOW_FIXTURES.isdisjoint(item.fixturenames)
    return starts_sayso or measures_a_corpus or needs_more


def uses_database(item):
    return is_marked(item, "django_db") or not {"db", "transactional_db"}.isdisjoint(item.fixturenames)


def is_marked(item, name):
    return item.get_closest_marker(name) is not None


def pytest_sessionfinish(session):
    """In CI everything is installed, so a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
