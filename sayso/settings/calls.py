"""Carriers, the word check, and how many calls to take."""

import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from sayso.data_folder import model_cache_folder, open_model, voices_folder, word_model
from sayso.settings.environment import LAST_PORT, env, whole_number

SAYSO_PHONE_NUMBER = re.sub(r"[ ().-]", "", env.str("SAYSO_PHONE_NUMBER", ""))
if SAYSO_PHONE_NUMBER and not re.fullmatch(r"\+[1-9][0-9]{6,14}", SAYSO_PHONE_NUMBER):
    raise ImproperlyConfigured(
        "SAYSO_PHONE_NUMBER must start with + and the country code, like +12025550100."
    )
SAYSO_TWILIO_AUTH_TOKEN = env.str("SAYSO_TWILIO_AUTH_TOKEN", "")
SAYSO_TWILIO_SHARED_KEY = env.str("SAYSO_TWILIO_SHARED_KEY", "")
SAYSO_TWILIO_ACCOUNT_SID = env.str("SAYSO_TWILIO_ACCOUNT_SID", "")
SAYSO_TWILIO_API_URL = env.str("SAYSO_TWILIO_API_URL", "https://api.twilio.com")
SAYSO_WORD_MODEL = word_model()
SAYSO_OPEN_MODEL = open_model()
SAYSO_VOICES = voices_folder()
SAYSO_MODEL_CACHE_DIR = model_cache_folder()
SAYSO_RECOGNISERS = whole_number("SAYSO_RECOGNISERS", 2)
SAYSO_MAX_CALLS = whole_number("SAYSO_MAX_CALLS", 60)

SAYSO_CALL_ME_COUNTRIES = [code.strip().upper() for code in env.list("SAYSO_CALL_ME_COUNTRIES", default=[])]
SAYSO_CALL_ME_FROM_HOUR = whole_number("SAYSO_CALL_ME_FROM_HOUR", 8, least=0, most=24)
SAYSO_CALL_ME_UNTIL_HOUR = whole_number("SAYSO_CALL_ME_UNTIL_HOUR", 21, least=0, most=24)
SAYSO_CALL_ME_DAILY_PER_NUMBER = whole_number("SAYSO_CALL_ME_DAILY_PER_NUMBER", 5, least=0)
SAYSO_CALL_ME_HOURLY_PER_ORGANISATION = whole_number("SAYSO_CALL_ME_HOURLY_PER_ORGANISATION", 200, least=0)

SAYSO_ASTERISK_KEY = env.str("SAYSO_ASTERISK_KEY", "")
SAYSO_ASTERISK_HOST = env.str("SAYSO_ASTERISK_HOST", "127.0.0.1")
SAYSO_ASTERISK_PORT = whole_number("SAYSO_ASTERISK_PORT", 9092, most=LAST_PORT)

_SHIPPED_TEXTS = sorted(Path(__file__).parents[2].glob("languages/*/locale"))
LOCALE_PATHS = [*env.list("SAYSO_TRANSLATIONS", default=[]), *_SHIPPED_TEXTS]
