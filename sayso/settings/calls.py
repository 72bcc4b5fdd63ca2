"""Carriers, and how many calls to take."""

from sayso.settings.base import env

SAYSO_PHONE_NUMBER = env.str("SAYSO_PHONE_NUMBER", "")
SAYSO_TWILIO_AUTH_TOKEN = env.str("SAYSO_TWILIO_AUTH_TOKEN", "")
SAYSO_TWILIO_ACCOUNT_SID = env.str("SAYSO_TWILIO_ACCOUNT_SID", "")
SAYSO_TWILIO_API_URL = env.str("SAYSO_TWILIO_API_URL", "https://api.twilio.com")
SAYSO_RECOGNISERS = env.int("SAYSO_RECOGNISERS", 2)
SAYSO_MAX_CALLS = env.int("SAYSO_MAX_CALLS", 60)
