"""Create an organisation with its administrator and an API key, and fetch the published models.

It is safe to run again: an organisation that already exists is left as it is.
"""

from argparse import ArgumentParser

import django
from django.conf import settings

import languages
from sayso.model_downloads import fetch_models


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("--organisation", metavar="NAME", help="its name, as signers will see it")
    parser.add_argument("--admin", default="admin", metavar="USERNAME", help="default: admin")
    parser.add_argument(
        "--locale", default="en-US", choices=languages.locales(), help="settles dates and phone numbers"
    )
    parser.add_argument("--no-download", action="store_true", help="do not fetch the published models")
    options = parser.parse_args(arguments)
    django.setup()

    from sayso.bootstrap import bootstrap_organisation
    from sayso.running.startup_checks import prepare_database
    from signatures.models import Organisation

    prepare_database()
    existing = Organisation.objects.order_by("created_at")
    if organisation := (
        existing.filter(name=options.organisation) if options.organisation else existing
    ).first():
        print(f"{organisation} is already set up. Its password and keys are unchanged.\n")
    else:
        name = options.organisation or "My organisation"
        password, key = bootstrap_organisation(name, locale=options.locale, admin=options.admin)
        print(
            f"Created {name}. Keep the password and the key: they are not shown again.\n\n"
            f"  Admin     {settings.SAYSO_PUBLIC_URL}/admin/\n"
            f"  Username  {options.admin}\n"
            f"  Password  {password}\n"
            f"  API key   {key}\n",
            flush=True,
        )
    if not options.no_download:
        fetch_models(repair=True)
    _explain_carrier()


def _explain_carrier() -> None:
    from telephony.carriers.registry import outbound_carrier

    public = settings.SAYSO_PUBLIC_URL.startswith("https://")
    steps = [] if public else ["Put Sayso behind a TLS proxy, and set SAYSO_PUBLIC_URL=https://YOUR-HOST."]
    steps += outbound_carrier().setup_steps(settings.SAYSO_PUBLIC_URL if public else "https://YOUR-HOST")
    print("To take real calls:")
    for number, step in enumerate(steps, 1):
        print(f"  {number}. {step}")
    print("\nStart with `sayso serve`. To try a call without a carrier, see `sayso call --help`.")
