"""Restore a backup into the empty set-up that the environment names, and check every chain, file and bundle.

A passphrase is asked for, or taken from SAYSO_BACKUP_PASSPHRASE.
"""

from argparse import ArgumentParser
from pathlib import Path

import django
from django.core.management import CommandError, call_command


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup")
    parser.add_argument("--keys", type=Path, metavar="KEYS", help="the file that `--keys-to` wrote")
    options = parser.parse_args(arguments)
    django.setup()

    from sayso.backup import archive, restoring
    from sayso.running.preparing import prepare_database

    try:
        offered = options.keys.read_text(errors="replace").split() if options.keys else []
        with options.file.open("rb") as file:
            header, members = archive.read(file)
            restoring.restore(header, members, restoring.key_of(header, offered))
    except OSError as error:
        raise CommandError(f"Nothing was restored. {error}") from error
    prepare_database()
    print(f"Restored the backup of {header.made_at[:19].replace('T', ' ')} UTC.", flush=True)
    call_command("check_record")
