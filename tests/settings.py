"""The real settings, in a throwaway data folder."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from sayso.running.sandbox import enter_sandbox

_folder = tempfile.mkdtemp(prefix="sayso-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
enter_sandbox(
    Path(_folder), **{name: value for name, value in os.environ.items() if name.startswith("SAYSO_TEST_")}
)

from sayso.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["testserver", "127.0.0.1", "localhost"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405 (a file, which threads can share)
