import pytest

from sayso.running.sandbox import log_of
from tests.end_to_end.reach.real_asterisk.sip_phone import udp
from tests.end_to_end.reach.real_asterisk.switch import asterisk, find


@pytest.fixture(scope="module")
def trunk():
    with udp() as end:
        yield end


@pytest.fixture(scope="module")
def desk_phone():
    with udp() as end:
        yield end


@pytest.fixture(scope="module")
def port(site, trunk, desk_phone, tmp_path_factory):
    if not find():
        pytest.skip("needs asterisk: run .ci/asterisk .venv/asterisk")
    ports = (end.getsockname()[1] for end in (trunk, desk_phone))
    with asterisk(site, tmp_path_factory.mktemp("asterisk"), *ports) as port:
        yield port
    assert "Traceback" not in log_of(site.environment).read_text()
