"""Two auditors must be two people, and an administrator can make any number of accounts."""

from itertools import combinations
from uuid import UUID

from desk.models import Member
from desk.roles import Can
from signatures import audit
from signatures.errors import ConflictError
from signatures.models import AuditEvent, EventKind

REMEDY = (
    "An administrator who did not issue an account's password can vouch for it, under Staff. "
    "So can whoever runs the server, with “sayso manage vouch_for USERNAME”."
)


@audit.on(EventKind.SIGNATURE_CONFIRMED, EventKind.SIGNATURE_REJECTED, EventKind.VOICE_REVIEWED)
def refuse_one_person_twice(event: AuditEvent) -> None:
    """This runs in the decision's transaction, so a refusal undoes the decision."""
    assert event.payload
    if earlier := event.payload.get("agrees_with"):
        names = [*earlier, event.payload["auditor"]]
        for one, other in combinations(_staff(event.organisation_id, user__username__in=names), 2):
            if not one.is_independent_of(other):
                raise ConflictError(f"{one} and {other} count as one auditor. {REMEDY}")


def counting_as(member: Member) -> list[str]:
    """The accounts whose findings this member cannot second, their own among them."""
    return [str(each) for each in _staff(member.organisation_id) if not each.is_independent_of(member)]


def are_on_the_staff(organisation_id: UUID) -> bool:
    auditors = [each for each in _staff(organisation_id, user__is_active=True) if each.can(Can.DECIDE)]
    return any(one.is_independent_of(other) for one, other in combinations(auditors, 2))


def _staff(organisation_id: UUID, **chosen: object) -> list[Member]:
    members = Member.objects.of(organisation_id).filter(**chosen)
    return list(members.select_related("user").order_by("user__username"))
