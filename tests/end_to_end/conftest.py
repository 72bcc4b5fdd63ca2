import pytest

from tests.end_to_end.installation import Site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The embedded set-up, shared by the tests that do not stop or starve it."""
    with Site.set_up(tmp_path_factory.mktemp("site")).serving() as site:
        yield site
