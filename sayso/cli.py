"""The `sayso` command. Each subcommand is a module in `sayso.commands`, imported only when it is run."""

import argparse
import os
import sys
from importlib import import_module

from botocore.exceptions import BotoCoreError, ClientError
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import OperationalError

COMMANDS = {
    "demo": "place calls in synthetic voices, and open the admin",
    "setup": "create an organisation, its administrator and an API key",
    "serve": "run the web server, calls, a worker and the schedule",
    "call": "ring Sayso from a softphone, playing audio files",
    "language": "add a language from a folder of recordings",
    "verify": "check an evidence bundle, offline",
    "doctor": "check every part, and say how to mend what is wrong",
    "backup": "write everything that is stored to one file",
    "restore": "fill an empty set-up from a backup",
    "release": "let a restored set-up send messages and webhooks",
    "manage": "run one of Django's management commands, as manage.py does",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sayso.settings")
    # Sayso spreads its work over processes. Threads inside each would only fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = argparse.ArgumentParser(prog="sayso", description="Sign documents by voice over the telephone.")
    choices = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        choices.add_parser(name, help=summary, add_help=False)
    chosen, arguments = parser.parse_known_args()

    command = import_module(f"sayso.commands.{chosen.command}")
    try:
        command.run(
            argparse.ArgumentParser(f"sayso {chosen.command}", description=command.__doc__), arguments
        )
    except (CommandError, ImproperlyConfigured, OSError) as error:
        sys.exit(f"sayso: {error}")
    except OperationalError as error:
        sys.exit(f"sayso: The database cannot be used. {error}")
    except (BotoCoreError, ClientError) as error:
        sys.exit(f"sayso: The bucket cannot be used. {error}")
    except KeyboardInterrupt:
        sys.exit(130)
