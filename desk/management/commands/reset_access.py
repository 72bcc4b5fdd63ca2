from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from desk import staff
from desk.models import Member


class Command(BaseCommand):
    help = "Give a member of staff a new password, and let them set up a new authenticator."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        if (member := Member.objects.filter(user__username=username).first()) is None:
            raise CommandError(f"No member of staff is named {username}.")
        self.stdout.write(f"New password: {staff.reset_access(member, by='manage.py reset_access')}")
