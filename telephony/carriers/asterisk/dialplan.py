"""The dialplan's two questions. It reads only the body, so a refusal must look like neither answer."""

from collections.abc import Callable
from functools import partial
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from signatures import access_codes
from signatures.models import Call
from signatures.services import calls
from telephony.carriers.asterisk.carrier import asterisk
from telephony.carriers.call_setup import UnrecordedError, on_record
from telephony.carriers.text import plain_text, printable
from telephony.handover import code_in

ROUTE = "asterisk"


def _from_asterisk(answer: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    @csrf_exempt
    @require_POST
    def view(request: HttpRequest) -> HttpResponse:
        if not (key := settings.SAYSO_ASTERISK_KEY):
            return plain_text("Asterisk is not configured. Set SAYSO_ASTERISK_KEY.", 403)
        if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {key}"):
            return plain_text("The key is wrong. Check SAYSO_ASTERISK_KEY.", 403)
        return answer(request)

    return view


@_from_asterisk
def ticket(request: HttpRequest) -> HttpResponse:
    """A UUID that opens one AudioSocket, within a minute."""
    told = (printable(request.POST.get(name, "")) for name in ("from", "to", "verstat"))
    try:
        return plain_text(on_record(partial(_ring, *told)).carrier_id)
    except UnrecordedError:
        return plain_text(str(ticket_for_an_apology()))


@transaction.atomic
def _ring(caller: str, dialled: str, attestation: str) -> Call:
    """An agent's transfer has the access code in its extension. If that is wrong, the caller is asked."""
    code = code_in(dialled)
    dialled = "" if dialled.startswith("*") else dialled  # even a mistyped code is not kept
    call = calls.ring(
        route=ROUTE, carrier_id=str(uuid4()), caller=caller, dialled=dialled, attestation=attestation
    )
    if code and access_codes.is_well_formed(code):
        calls.connect(call.pk, code)
    return call


def ticket_for_an_apology() -> UUID:
    return UUID(bytes=salted_hmac("asterisk apology", "", algorithm="sha256").digest()[:16])


@_from_asterisk
def transfer(request: HttpRequest) -> HttpResponse:
    return asterisk.after_call(request, route=ROUTE, carrier_id=printable(request.POST.get("ticket", "")))


urlpatterns = [path("asterisk/ticket", ticket), path("asterisk/transfer", transfer)]
