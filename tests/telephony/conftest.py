from tests.twilio_stand_in import twilio  # noqa: F401
