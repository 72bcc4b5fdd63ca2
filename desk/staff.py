import secrets

from django.contrib.auth.models import User
from django.db import transaction

from desk.models import Member, Role
from signatures.models import Organisation


@transaction.atomic
def add_member(organisation: Organisation, *, username: str, role: Role) -> str:
    """Create a member of staff, and return their generated password."""
    password = secrets.token_urlsafe(15)
    user = User.objects.create_user(username, password=password, is_staff=True)
    Member.objects.create(organisation=organisation, user=user, role=role)
    return password
