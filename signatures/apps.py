from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class SignaturesConfig(AppConfig):
    name = "signatures"

    def ready(self) -> None:
        # Each package registers its jobs and its subscriptions to events in a module of this name.
        autodiscover_modules("handlers")
