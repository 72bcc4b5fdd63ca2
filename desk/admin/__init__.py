"""The sections of the admin, a module for each."""

import pkgutil
from importlib import import_module

from desk.site import site

__all__ = ["site"]

for _section in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_section.name}")
