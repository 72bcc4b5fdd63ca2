"""Carriers, and how many calls to take."""

from sayso.settings.base import env

SAYSO_PHONE_NUMBER = env.str("SAYSO_PHONE_NUMBER", "")
SAYSO_TWILIO_AUTH_TOKEN = env.str("SAYSO_TWILIO_AUTH_TOKEN", "")
SAYSO_RECOGNISERS = env.int("SAYSO_RECOGNISERS", 2)
SAYSO_MAX_CALLS = env.int("SAYSO_MAX_CALLS", 60)
