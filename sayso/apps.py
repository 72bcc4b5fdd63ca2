from importlib import import_module

from django.apps import AppConfig


class SaysoConfig(AppConfig):
    name = "sayso"

    def ready(self) -> None:
        import_module("sayso.celery")  # any process may queue a job
