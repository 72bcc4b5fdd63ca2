from sayso.settings.base import env

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("SAYSO_LOG_LEVEL", "INFO")},
    "loggers": {name: {"level": "WARNING"} for name in ("celery", "kombu", "httpx", "uvicorn", "axes")},
}
