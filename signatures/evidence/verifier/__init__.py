"""The one HTML file that checks a bundle in a browser. Its scripts do what `bundles/verifying.py` does."""

import hashlib
from base64 import b64encode
from functools import cache
from importlib.resources import files

NAME = "verify.html"
_SCRIPTS = ("zip.js", "seal.js", "chain.js", "checking.js", "report.js", "page.js")  # each uses those before


@cache
def page() -> bytes:
    parts = {"POLICY": policy(), "STYLE": _read("page.css"), "SCRIPT": _script()}
    return _read("page.html").format_map(parts).encode()


@cache
def policy() -> str:
    """The browser lets the page run its own script and no other, and send nothing anywhere."""
    own = f"script-src {_hash(_script())}; style-src {_hash(_read('page.css'))}"
    return f"default-src 'none'; {own}; media-src blob:; img-src data:; base-uri 'none'; form-action 'none'"


def _script() -> str:
    return "\n".join(map(_read, _SCRIPTS))


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
