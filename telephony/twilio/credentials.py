"""Who may place calls, and the addresses over which their requests are signed."""

from collections.abc import Mapping

from django.conf import settings
from django.utils.crypto import salted_hmac
from twilio.request_validator import RequestValidator

VOICE_PATH = "/twilio/voice"
STREAM_PATH = "/twilio/stream"


def stream_url(public_url: str) -> str:
    return public_url.replace("http", "ws", 1) + STREAM_PATH


def softphone_token() -> str:
    """Lets `sayso call` in without a carrier. It needs the server's secret, and the record names it."""
    return salted_hmac("softphone", "", algorithm="sha256").hexdigest()


def signed_by(url: str, fields: Mapping[str, object], signature: str) -> str | None:
    """The route whose token made this signature, if any did."""
    for route, token in (("twilio", settings.SAYSO_TWILIO_AUTH_TOKEN), ("softphone", softphone_token())):
        if token and RequestValidator(token).validate(url, fields, signature):
            return route
    return None
