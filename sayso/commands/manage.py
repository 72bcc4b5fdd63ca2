"""Run one of Django's management commands."""

from argparse import ArgumentParser

from django.core.management import execute_from_command_line


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    execute_from_command_line([parser.prog, *arguments])
