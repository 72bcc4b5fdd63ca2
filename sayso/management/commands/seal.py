from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from sayso.running.startup_checks import require_set_up
from signatures.evidence import seals


class Command(BaseCommand):
    help = (
        "Print the certificates that evidence is checked against: the current seal's, then every earlier one."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--new", action="store_true", help="first replace the generated seal, destroying its key"
        )

    def handle(self, *, new: bool, **options: Any) -> None:
        require_set_up()
        if new and seals.is_operators():
            raise CommandError(
                "The seal is your own, so replace it in SAYSO_SEAL_FILE or on its token instead."
            )
        if new:
            seals.generate()
        self.stdout.write(seals.certificates().decode(), ending="")
