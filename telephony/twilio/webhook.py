"""Answering Twilio's question of what to do with an incoming call."""

import re

from django.conf import settings
from django.core.signing import Signer
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from twilio.twiml.voice_response import VoiceResponse

from signatures.services import calls
from telephony.twilio.credentials import signed_by, stream_url

TICKET_SALT = "twilio ticket"


@csrf_exempt
@require_POST
def voice(request: HttpRequest) -> HttpResponse:
    # A proxy changes scheme and host, so the signed address is built from the settings.
    url = settings.SAYSO_PUBLIC_URL + request.get_full_path()
    route = signed_by(url, request.POST, request.headers.get("X-Twilio-Signature", ""))
    if route is None and not settings.SAYSO_TWILIO_AUTH_TOKEN:
        return _refusal(403, "No carrier is configured. Set SAYSO_TWILIO_AUTH_TOKEN.")
    if route is None:
        return _refusal(403, "The signature is wrong. Check SAYSO_TWILIO_AUTH_TOKEN and SAYSO_PUBLIC_URL.")
    if not re.fullmatch(r"\w{1,64}", carrier_id := request.POST.get("CallSid", "")):
        return _refusal(400, "CallSid is missing or malformed.")

    caller, attestation = (_printable(request.POST.get(name, "")) for name in ("From", "StirVerstat"))
    call = calls.ring(route=route, carrier_id=carrier_id, caller=caller, attestation=attestation)
    twiml = VoiceResponse()
    if call.answered_at is None:
        ticket = Signer(salt=TICKET_SALT).sign(f"{call.pk} {carrier_id}")
        twiml.connect().stream(url=stream_url(settings.SAYSO_PUBLIC_URL)).parameter(
            name="token", value=ticket
        )
    twiml.hangup()
    return HttpResponse(str(twiml), content_type="text/xml")


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:64]


def _refusal(status: int, reason: str) -> HttpResponse:
    return HttpResponse(reason, status=status, content_type="text/plain")
