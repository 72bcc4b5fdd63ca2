"""Whom Sayso may ring, when, and how often. Each refusal has a code, by which the signer's page words it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum

import phonenumbers
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from phonenumbers import PhoneNumberType

from signatures import phones
from signatures.background import quarantine
from signatures.errors import ConflictError
from signatures.models import Signature
from signatures.services.signing import status_of
from signatures.signing_status import SigningStatus
from telephony.carriers.registry import outbound_carrier
from telephony.models import CallRequest, RequestState

ORDINARY_LINES = (
    PhoneNumberType.FIXED_LINE,
    PhoneNumberType.MOBILE,
    PhoneNumberType.FIXED_LINE_OR_MOBILE,
    PhoneNumberType.VOIP,
)


class Obstacle(StrEnum):
    UNAVAILABLE = "unavailable"
    HOURS = "hours"
    UNDER_WAY = "under_way"
    RATE = "rate"


class CannotRingError(ConflictError):
    def __init__(self, obstacle: Obstacle, message: str, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.obstacle, self.retry_after = obstacle, retry_after


def check_signer(signature: Signature) -> None:
    """Whether this signer can be rung at all."""
    check_open(signature)
    if not signature.signer.phone:
        raise _unavailable("The signer has no phone number on file.")
    if signature.document.is_test:
        return
    if quarantine.backed_up_at():
        raise _unavailable("This server was restored from a backup, and rings nobody until it is released.")
    if not (carrier := outbound_carrier()).can_send():
        raise _unavailable(f"This server has no {carrier.name} account with which to place calls.")
    check_number(signature.signer.phone, signature.organisation.country)


def check_open(signature: Signature) -> None:
    if (status := status_of(signature)) is not SigningStatus.OPEN:
        raise _unavailable(f"The signature cannot be given now: it is {status.replace('_', ' ')}.")


def check_number(phone: str, home: str, lines: Collection[int] = ORDINARY_LINES) -> None:
    """The operator pays for the call. `home` is the country to keep to if the server has no number."""
    number = phonenumbers.parse(phone)
    if (country := phonenumbers.region_code_for_number(number)) not in _allowed_countries(home):
        raise _unavailable(f"This server does not ring numbers in {country}.")
    if phonenumbers.number_type(number) not in lines:
        raise _unavailable("Premium-rate and other special numbers are not rung.")


def check_hours(number: str, now: datetime) -> None:
    """It must be a decent hour in every place where the number might be."""
    first, last = settings.SAYSO_CALL_ME_FROM_HOUR, settings.SAYSO_CALL_ME_UNTIL_HOUR
    for zone in phones.time_zones_of(number):
        local = now.astimezone(zone)
        if not first <= local.hour < last:
            raise CannotRingError(
                Obstacle.HOURS,
                f"Signers are rung from {first}:00 to {last}:00, and it is {local:%H:%M} in {local.tzinfo}.",
            )


def check_rates(signature: Signature) -> None:
    placed = CallRequest.objects.exclude(state=RequestState.CANCELLED)
    _check_rate(
        placed.filter(number=signature.signer.phone),
        settings.SAYSO_CALL_ME_DAILY_PER_NUMBER,
        timedelta(days=1),
        "This number has been rung as often as is allowed in a day.",
    )
    _check_rate(
        placed.of(signature.organisation_id),
        settings.SAYSO_CALL_ME_HOURLY_PER_ORGANISATION,
        timedelta(hours=1),
        "Your organisation has placed as many calls as is allowed in an hour.",
    )


def _check_rate(requests: QuerySet[CallRequest], most: int, window: timedelta, message: str) -> None:
    since = timezone.now() - window
    recent = list(requests.filter(created_at__gt=since).values_list("created_at", flat=True)[: most + 1])
    if len(recent) >= most:
        raise CannotRingError(Obstacle.RATE, message, recent[0] - since if recent else window)


def _allowed_countries(home: str) -> list[str | None]:
    ours = settings.SAYSO_PHONE_NUMBER and phonenumbers.parse(settings.SAYSO_PHONE_NUMBER)
    return settings.SAYSO_CALL_ME_COUNTRIES or [phonenumbers.region_code_for_number(ours) if ours else home]


def _unavailable(message: str) -> CannotRingError:
    return CannotRingError(Obstacle.UNAVAILABLE, message)
