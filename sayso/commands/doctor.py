"""Check every part, and say how to mend what is wrong. The exit status is 1 on a failure."""

import sys
from argparse import ArgumentParser

import django


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.parse_args(arguments)
    django.setup()

    from sayso.health.checks import CHECKS, LimitedError

    failed = []
    for check in CHECKS:
        if lacking := [each.__name__ for each in check.needs if each in failed]:
            print(f"skip  {check.name:<12} It needs the {lacking[0]}.")
            continue
        try:
            print(f"ok    {check.name:<12} {check.run()}", flush=True)
        except Exception as error:
            if not isinstance(error, LimitedError):
                failed.append(check.run)
            label = "FAIL" if check.run in failed else "note"
            print(
                f"{label}  {check.name:<12} {' '.join(str(error).split())}\n{'':<19}{check.remedy}",
                flush=True,
            )
    sys.exit(bool(failed))
