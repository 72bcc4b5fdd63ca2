"""The data folder, the keys, and the address at which Sayso is reached."""

import secrets
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured

from sayso.data_folder import cache_folder, data_folder
from sayso.settings.environment import LAST_PORT, env, whole_number
from signatures.storage.private_files import keep_secret, private_folder

SAYSO_DATA_DIR = data_folder()
SAYSO_CACHE_DIR = cache_folder()
SAYSO_KEY_FILE = private_folder(SAYSO_DATA_DIR / "keys") / "encryption.key"
SAYSO_ENCRYPTION_KEYS = env.list("SAYSO_ENCRYPTION_KEYS", default=[])
# A key made on one machine's disk would be unknown to the others, and lost with its container.
SAYSO_MAY_GENERATE_KEY = not (env.str("DATABASE_URL", "") or env.str("SAYSO_S3_BUCKET", ""))
if not (SECRET_KEY := env.str("SAYSO_SECRET_KEY", "")):
    if not SAYSO_MAY_GENERATE_KEY:
        raise ImproperlyConfigured(
            "With DATABASE_URL or SAYSO_S3_BUCKET set, every process needs the same SAYSO_SECRET_KEY and "
            "SAYSO_ENCRYPTION_KEYS. Make each with `openssl rand -hex 32`."
        )
    SECRET_KEY = keep_secret(SAYSO_KEY_FILE.with_name("django.key"), secrets.token_urlsafe(50))

SAYSO_HOST = env.str("SAYSO_HOST", "127.0.0.1")
SAYSO_PORT = whole_number("SAYSO_PORT", 8000, most=LAST_PORT)
SAYSO_PUBLIC_URL = env.str("SAYSO_PUBLIC_URL", f"http://127.0.0.1:{SAYSO_PORT}").rstrip("/")
_public = urlsplit(SAYSO_PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ImproperlyConfigured("SAYSO_PUBLIC_URL must look like https://sign.example.org, with no path.")

DEBUG = env.bool("SAYSO_DEBUG", False)
ALLOWED_HOSTS = [_public.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SAYSO_PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _public.scheme == "https" else 0
SAYSO_MAX_UPLOAD_BYTES = 50 * 1024 * 1024
SAYSO_MAX_RECORDING_BYTES = 250 * 1024 * 1024
# Uploads stay in memory, so that no plain copy is left in a temporary file.
FILE_UPLOAD_MAX_MEMORY_SIZE = 2 * SAYSO_MAX_RECORDING_BYTES

ROOT_URLCONF = "sayso.urls"
try:
    TIME_ZONE = ZoneInfo(env.str("SAYSO_TIME_ZONE", "") or "UTC").key
except (ZoneInfoNotFoundError, ValueError, IsADirectoryError):
    raise ImproperlyConfigured("SAYSO_TIME_ZONE must be a zone's name, like America/New_York.") from None
