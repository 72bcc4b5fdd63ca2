from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from desk.models import Member
from signatures.errors import RefusedError


class MemberCommand(BaseCommand):
    """What whoever runs the server can do to one member of staff."""

    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        if (member := Member.objects.filter(user__username=username).first()) is None:
            raise CommandError(f"No member of staff is named {username}.")
        try:
            self.act_on(member)
        except RefusedError as refusal:
            raise CommandError(refusal) from refusal

    def act_on(self, member: Member) -> None:
        raise NotImplementedError
