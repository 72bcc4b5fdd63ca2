from tests.arabic import arabic, with_speaker_model  # noqa: F401
from tests.partners.conftest import api, other_api  # noqa: F401
from tests.twilio_stand_in import twilio  # noqa: F401
