"""Run Sayso until it is stopped. The database is migrated first."""

import os
from argparse import ArgumentParser

import django

PARTS = ("web", "calls", "worker", "schedule")


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("--host", help="the address to listen on (default: SAYSO_HOST, or 127.0.0.1)")
    parser.add_argument("--port", type=int, help="the port to listen on (default: SAYSO_PORT, or 8000)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run just these parts")
    options = parser.parse_args(arguments)
    for name, value in (("SAYSO_HOST", options.host), ("SAYSO_PORT", options.port)):
        if value is not None:
            os.environ[name] = str(value)
    django.setup()

    from sayso.running.service import serve

    serve(options.only)
