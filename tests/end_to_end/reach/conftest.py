import pytest

from sayso.demo.cast import TENANCY
from sayso.running.sandbox import free_port
from tests.conftest import SHARED
from tests.end_to_end.installation import Site, sayso
from tests.end_to_end.reach.asterisk_stand_in import KEY
from tests.twilio_stand_in import standing_in

ORGANISATION = "Organisation.objects.update(help_line='+1 202 555 0111', allow_keypad_assent=True)"


@pytest.fixture(scope="package")
def carrier():
    with standing_in() as stand_in:
        yield stand_in


@pytest.fixture(scope="package")
def site(tmp_path_factory, carrier):
    """An installation with every way of reaching a signer switched on."""
    site = Site.set_up(
        tmp_path_factory.mktemp("reach"),
        **carrier.settings,
        SAYSO_CALL_ME_FROM_HOUR="0",
        SAYSO_CALL_ME_UNTIL_HOUR="24",
        SAYSO_ASTERISK_KEY=KEY,
        SAYSO_ASTERISK_PORT=str(free_port()),
        SAYSO_SPEAKER_MODEL=str(next(SHARED.glob("models/campplus.onnx"), "")),
    )
    sayso(site.environment, "manage", "shell", "-c", ORGANISATION)
    with site.serving():
        yield site


@pytest.fixture
def signature(site, request):
    signer = {"external_id": request.node.name, "name": "Sample Signer", "phone": "+12025550143"}
    return site.partner.send("Tenancy agreement", TENANCY.text, signer)
