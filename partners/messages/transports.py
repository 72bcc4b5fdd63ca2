"""Handing queued messages to the mail server and to the carrier."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import timedelta
from email.utils import formataddr
from functools import partial
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from partners.messages import outbox, smtp, wording
from partners.messages.smtp import Fault
from partners.models import Channel, Message, MessagePurpose, MessageState
from signatures.background import jobs, turns
from signatures.errors import ConflictError
from signatures.evidence import downloads
from telephony.carriers.base import NotSentError, UnavailableError, UnknownOutcomeError
from telephony.carriers.registry import outbound_carrier
from telephony.models import PendingRendering

logger = logging.getLogger(__name__)

SENDING_TIME = timedelta(minutes=2)
RETRY_WAITS = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360))
SHORTEST_HOLD, LONGEST_HOLD = timedelta(minutes=1), timedelta(minutes=15)
HELD_AT_MOST = timedelta(days=5)  # RFC 5321, section 4.5.4.1
MAX_ATTACHED_BYTES = 7 * 1024 * 1024  # under 10 MB once encoded, which mail servers commonly take


def send_emails(lease: jobs.Lease) -> None:
    _send_due(lease, Channel.EMAIL)


def send_texts(lease: jobs.Lease) -> None:
    _send_due(lease, Channel.SMS)


def _send_due(lease: jobs.Lease, channel: Channel) -> None:
    turns.work_through(lease, outbox.SEND_JOBS[channel], partial(_due, channel), partial(_send, lease))


def _due(channel: Channel, organisation_id: UUID) -> QuerySet[Message]:
    due = Message.objects.of(organisation_id).filter(channel=channel, due_at__lte=timezone.now())
    unrendered = PendingRendering.objects.filter(signature=OuterRef("signature"))
    due = due.filter(Q(purpose__in=outbox.NOT_ASKING) | ~Exists(unrendered))
    related = ("signature__document", "signature__signer", "signature__organisation")
    return due.select_related(*related).order_by("in_bulk", "due_at")


def _send(lease: jobs.Lease, message: Message) -> None:
    unclaimed = Message.objects.filter(pk=message.pk, due_at=message.due_at)
    may_have_gone = message.state == MessageState.SENDING
    address = "" if may_have_gone else outbox.address_of(message.signature.signer, message.channel)
    claim = {"due_at": timezone.now() + SENDING_TIME, "attempts": message.attempts + 1}
    if not unclaimed.update(address=address or message.address, **claim):
        return
    if may_have_gone:
        outbox.settle(message, MessageState.UNKNOWN, "Sayso was stopped while it was sending this.")
    elif not (address and outbox.is_needed(message.purpose, message.signature)):
        outbox.settle(message, MessageState.CANCELLED)
    elif message.attempts > len(RETRY_WAITS):
        outbox.settle(message, MessageState.FAILED, message.problem or "Sayso kept failing to send this.")
    elif message.channel == Channel.SMS:
        _send_sms(message, address)
    else:
        _send_email(lease, message, address)


def _commit_to(message: Message) -> bool:
    """From here on it may arrive, so it is never sent again. False if another worker has taken it over."""
    ours = Message.objects.filter(pk=message.pk, state=MessageState.QUEUED, attempts=message.attempts + 1)
    return bool(ours.update(state=MessageState.SENDING))


def _send_sms(message: Message, number: str) -> None:
    text = wording.sms(message.signature, message.purpose)
    if not _commit_to(message):
        return
    try:
        outbound_carrier().send_text(message.pk, number, text)
    except UnavailableError as error:
        _hold_all(message, f"The SMS was not sent. {error}")
    except NotSentError as error:
        outbox.settle(message, MessageState.FAILED, f"The SMS was not sent. {error}")
    except UnknownOutcomeError as error:
        outbox.settle(message, MessageState.UNKNOWN, f"The SMS may not have been sent. {error}")
    else:
        outbox.settle(message, MessageState.SENT)


def _send_email(lease: jobs.Lease, message: Message, address: str) -> None:
    if not settings.SAYSO_SMTP_URL:
        outbox.settle(message, MessageState.FAILED, "The operator has not set SAYSO_SMTP_URL.")
        return
    with closing(smtp.Conversation()) as conversation:
        try:
            recipient = smtp.in_ascii(address)
            data = _compose(message, recipient).message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
            _keeping_claim(lease, message, partial(conversation.address, recipient))
            if _commit_to(message):
                _keeping_claim(lease, message, partial(conversation.hand_over, data))
                outbox.settle(message, MessageState.SENT)
        except ConflictError:  # the copy has been erased meanwhile
            outbox.settle(message, MessageState.CANCELLED)
        except smtp.MailError as error:
            _after_failure(message, error.fault, str(error))


def _keeping_claim(lease: jobs.Lease, message: Message, step: Callable[[], None]) -> None:
    """A mail server may take ten minutes, and no other worker must think that this one has died."""
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(step)
        while not wait([outcome], min(settings.SAYSO_JOB_LEASE, SENDING_TIME).total_seconds() / 3).done:
            lease.renew()
            _unsettled(message).update(due_at=timezone.now() + SENDING_TIME)
        outcome.result()


def _after_failure(message: Message, fault: Fault, problem: str) -> None:
    match fault:
        case Fault.SERVER:
            _hold_all(message, problem)
        case Fault.PERMISSION:
            age = timezone.now() - message.created_at
            _hold(message, problem, min(max(age, SHORTEST_HOLD), LONGEST_HOLD))
        case Fault.PASSING if message.attempts < len(RETRY_WAITS):
            _put_off(message, problem, RETRY_WAITS[message.attempts], attempts=message.attempts + 1)
        case Fault.UNKNOWN:
            outbox.settle(message, MessageState.UNKNOWN, problem)
        case _:
            outbox.settle(message, MessageState.FAILED, problem)


def _hold_all(message: Message, problem: str) -> None:
    """The rest would fare no better, and a login that is refused again and again gets locked."""
    _hold(message, problem, SHORTEST_HOLD)
    raise jobs.NotYetError(SHORTEST_HOLD)


def _hold(message: Message, problem: str, pause: timedelta) -> None:
    """Nothing is wrong with the message, so this costs it no try."""
    logger.error("Message %s is held: the operator may have to act. `sayso doctor` says more.", message.pk)
    if timezone.now() - message.created_at > HELD_AT_MOST:
        outbox.settle(message, MessageState.FAILED, problem)
    else:
        _put_off(message, problem, pause, attempts=message.attempts)


def _put_off(message: Message, problem: str, pause: timedelta, *, attempts: int) -> None:
    later = {"due_at": timezone.now() + pause, "attempts": attempts}
    _unsettled(message).update(state=MessageState.QUEUED, problem=problem[:300], **later)


def _unsettled(message: Message) -> QuerySet[Message]:
    return Message.objects.filter(pk=message.pk, due_at__isnull=False)


def _compose(message: Message, recipient: str) -> EmailMessage:
    signature = message.signature
    copies = downloads.signers_copy(signature, by="email") if message.purpose == MessagePurpose.COPY else []
    if sum(len(copy.data) for copy in copies) > MAX_ATTACHED_BYTES:
        copies = []
    subject, body = wording.email(signature, message.purpose, attached=bool(copies))
    sender = smtp.sender()
    return EmailMessage(
        subject,
        body,
        from_email=formataddr((" ".join(signature.organisation.name.split()), sender)),
        to=[recipient],
        headers={
            "Message-ID": f"<{message.pk}@{sender.rpartition('@')[2]}>",
            "Auto-Submitted": "auto-generated",
        },
        attachments=[(copy.filename, copy.data, copy.content_type) for copy in copies],
    )
