"""Bringing enrolments up to a new engine version in the background, so that identification finds them."""

from django.db.models import QuerySet

from verification.phrases import prints
from verification.phrases.models import Enrolment, Kind
from verification.sweeps import Sweep


def _outdated() -> QuerySet[Enrolment]:
    current = [prints.engine_for(kind).version for kind in Kind]
    return Enrolment.objects.filter(in_use=True).exclude(engine_version__in=current)


_sweep = Sweep("rebuild_enrolment", _outdated, prints.print_of)
start, rebuild_one, queue_next = _sweep.start, _sweep.step, _sweep.queue_next
