import pytest

from tests.end_to_end.installation import Site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The embedded set-up, shared by the tests that do not stop or starve it."""
    with Site.set_up(tmp_path_factory.mktemp("site")).serving() as site:
        yield site


@pytest.fixture(scope="module", params=["embedded", pytest.param("production", marks=pytest.mark.production)])
def each_set_up(request, tmp_path_factory):
    """Makes a fresh installation, on SQLite and folders and then on PostgreSQL, Redis and S3."""
    names = ("postgres", "redis", "s3") if request.param == "production" else ()
    servers = [request.getfixturevalue(name) for name in names]

    def set_up(**settings):
        for server in servers:
            settings |= server.settings
        return Site.set_up(tmp_path_factory.mktemp(request.param), **settings)

    return set_up
