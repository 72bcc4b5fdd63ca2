"""Wiring: settings, URLs, ASGI, Celery and the `sayso` command."""
