"""Django's settings, from the environment. docs/settings.md lists the variables."""

import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from sayso.data_folder import data_folder
from signatures.private_files import keep_secret, private_folder

env = environ.Env()

# Local data

SAYSO_DATA_DIR = data_folder()
SAYSO_CACHE_DIR = private_folder(SAYSO_DATA_DIR / "cache")
SAYSO_KEY_FILE = private_folder(SAYSO_DATA_DIR / "keys") / "encryption.key"
SAYSO_ENCRYPTION_KEYS = env.list("SAYSO_ENCRYPTION_KEYS", default=[])
SECRET_KEY = env.str("SAYSO_SECRET_KEY", "") or keep_secret(
    SAYSO_KEY_FILE.with_name("django.key"), secrets.token_urlsafe(50)
)

# Addresses

SAYSO_HOST = env.str("SAYSO_HOST", "127.0.0.1")
SAYSO_PORT = env.int("SAYSO_PORT", 8000)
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
# Uploads stay in memory, so that no plain copy is left in a temporary file.
FILE_UPLOAD_MAX_MEMORY_SIZE = 2 * SAYSO_MAX_UPLOAD_BYTES

# Calls

SAYSO_PHONE_NUMBER = env.str("SAYSO_PHONE_NUMBER", "")
SAYSO_TWILIO_AUTH_TOKEN = env.str("SAYSO_TWILIO_AUTH_TOKEN", "")
SAYSO_RECOGNISERS = env.int("SAYSO_RECOGNISERS", 2)
SAYSO_MAX_CALLS = env.int("SAYSO_MAX_CALLS", 60)

# The voice check

SAYSO_VOICE_METHOD = env.str("SAYSO_VOICE_METHOD", "default")
SAYSO_MODELS_DIR = SAYSO_DATA_DIR / "models"
_speaker_model = env.str("SAYSO_SPEAKER_MODEL", "") or next(SAYSO_MODELS_DIR.glob("*.onnx"), None)
SAYSO_SPEAKER_MODEL = Path(_speaker_model).expanduser().resolve() if _speaker_model else None

# Database, broker and files: embedded unless the environment names a server

DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or "sqlite://")}
_database = DATABASES["default"]
if not env.str("DATABASE_URL", ""):
    _database["NAME"] = private_folder(SAYSO_DATA_DIR / "database") / "sayso.sqlite3"
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON;",
    }
else:
    _database["CONN_HEALTH_CHECKS"] = True
    _database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 16, "timeout": 10}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

SAYSO_WORKERS = env.int("SAYSO_WORKERS", 1)
SAYSO_JOB_LEASE = timedelta(seconds=env.int("SAYSO_JOB_LEASE_SECONDS", 60))
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep sends again; a caller must not wait for a broker that is down
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL := env.str("REDIS_URL", ""):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}
else:
    _broker = private_folder(SAYSO_DATA_DIR / "broker")
    _messages = str(private_folder(_broker / "messages"))
    CELERY_BROKER_URL = "filesystem://"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": _messages,
        "data_folder_out": _messages,
        "control_folder": str(_broker / "control"),
        "polling_interval": 0.05,
    }

STORAGES: dict[str, dict[str, Any]] = {
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
}
if _bucket := env.str("SAYSO_S3_BUCKET", ""):
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "client_config": Config(
                signature_version="s3v4",
                connect_timeout=3,
                read_timeout=10,
                retries={"mode": "standard", "max_attempts": 2},
                # Some S3-compatible stores refuse the checksums that boto3 adds by default.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        },
    }
else:
    STORAGES["default"] = {
        "BACKEND": "signatures.folder_storage.FolderStorage",
        "OPTIONS": {"location": private_folder(SAYSO_DATA_DIR / "files"), "file_permissions_mode": 0o600},
    }

# Django

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "ninja",
    "sayso",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "sayso.urls"
STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True  # no collectstatic step
TIME_ZONE = env.str("SAYSO_TIME_ZONE", "UTC")
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("SAYSO_LOG_LEVEL", "INFO")},
    "loggers": {name: {"level": "WARNING"} for name in ("celery", "kombu", "httpx", "uvicorn", "axes")},
}
