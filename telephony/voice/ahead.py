"""The job that renders a signature's texts before its invitation goes out."""

import logging
from operator import attrgetter
from uuid import UUID

from django.conf import settings
from django.db.models import F, QuerySet

from compliance.engine.statement import StatementError
from signatures.background import jobs, turns
from signatures.models import Signature, SignatureState
from speech.hub import ModelError
from speech.synthesis.synthesiser import say
from telephony.models import PendingRendering
from telephony.voice import RENDER, renderings
from telephony.voice.texts import texts_of

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3  # then the invitation goes out, and a call renders what it needs


def render(lease: jobs.Lease) -> None:
    turns.work_through(lease, RENDER, _pending, _advance, attrgetter("in_bulk"))


def _pending(organisation_id: UUID) -> QuerySet[PendingRendering]:
    return PendingRendering.objects.of(organisation_id).order_by("in_bulk", "created_at")


def _advance(pending: PendingRendering) -> None:
    row, signature = PendingRendering.objects.filter(pk=pending.pk), pending.signature
    row.update(attempts=F("attempts") + 1)
    is_wanted = signature.state == SignatureState.PENDING and pending.attempts < MOST_ATTEMPTS
    try:
        if is_wanted and not _render_some(signature):
            row.update(attempts=0)
            return
    except (ModelError, StatementError):
        logger.exception("The texts of signature %s cannot be rendered.", signature.pk)
    row.delete()


def _render_some(signature: Signature) -> bool:
    """True once nothing is left. A long script takes several turns, so that other jobs run between."""
    turn = turns.Turn()
    wanted = [
        each for clip in texts_of(signature) for each in renderings.sentences_of(clip, signature.locale)
    ]
    for number, sentence in enumerate(renderings.missing(signature, wanted)):
        if number and turn.is_over():
            return False
        if not renderings.share(signature, sentence):
            samples = say(
                sentence.words, sentence.voice, settings.SAYSO_VOICES, settings.SAYSO_MODEL_CACHE_DIR
            )
            renderings.keep(signature, sentence, samples)
    return True
