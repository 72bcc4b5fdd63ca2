"""Reads a setting, or refuses it by name."""

from collections.abc import Collection

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()

LAST_PORT = 65535


def whole_number(name: str, default: int, *, least: int = 1, most: int = 10**9) -> int:
    text = env.str(name, "").strip() or str(default)
    if not (text.isdecimal() and least <= int(text) <= most):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} to {most}, not “{text}”.")
    return int(text)


def one_of(name: str, default: str, choices: Collection[str]) -> str:
    text = env.str(name, "").strip() or default
    if chosen := next((choice for choice in choices if choice.lower() == text.lower()), None):
        return chosen
    raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not “{text}”.")


def server_url(name: str, *schemes: str) -> str:
    """Empty if it is not set. The error leaves the value out, since that can hold a password."""
    if (url := env.str(name, "")) and url.partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{each}://' for each in schemes)}.")
    return url
