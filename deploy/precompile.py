"""Import all of Sayso once, so that Python compiles just the libraries' modules that it uses.

`make install` skips pip's own compiling, which would add 150 MB for modules that are never loaded.
"""

import pkgutil
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

sys.dont_write_bytecode = False

with tempfile.TemporaryDirectory() as folder:
    import_module("sayso.running.sandbox").enter_sandbox(
        Path(folder), DJANGO_SETTINGS_MODULE="sayso.settings"
    )
    import_module("django").setup()
    for package in ("sayso", "desk", "partners", "telephony", "verification", "compliance", "signatures"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if not module.name.endswith("__main__"):
                with suppress(ModuleNotFoundError):  # it needs an extra
                    import_module(module.name)
