"""A partner system in miniature: it knows Sayso only through REST."""

import json
import time
from collections.abc import Callable
from typing import Any

import httpx
import typst

Json = dict[str, Any]

_SAMPLE = b"""#set document(title: sys.inputs.title)
#title()
A sample document, to be signed by voice."""


def sample_pdf(title: str) -> bytes:
    return typst.compile(_SAMPLE, sys_inputs={"title": title}, ignore_system_fonts=True)


class Partner:
    def __init__(self, url: str, key: str) -> None:
        headers = {"Authorization": f"Bearer {key}"}
        self.http = httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=30, trust_env=False)

    def upload(self, path: str, file: bytes, details: Json, *, once: str = "") -> httpx.Response:
        """Post a file with its details. `once` is an Idempotency-Key."""
        form, headers = {"details": json.dumps(details)}, {"Idempotency-Key": once} if once else {}
        return self.http.post(path, data=form, files={"file": file}, headers=headers).raise_for_status()

    def send(
        self,
        title: str,
        wording: str | list[Json],
        signer: Json,
        *,
        pdf: bytes = b"",
        once: str = "",
        **more: Json,
    ) -> Json:
        """Create a document for one signer, and return their signature."""
        field = "statement" if isinstance(wording, str) else "script"
        details = {"title": title, field: wording, "signers": [signer], **more}
        return self.upload("/documents", pdf or sample_pdf(title), details, once=once).json()["signatures"][0]

    def read(self, path: str) -> Json:
        return self.http.get(path).raise_for_status().json()

    def wait_for(self, path: str, ready: Callable[[Json], object], seconds: float = 90) -> Json:
        deadline = time.monotonic() + seconds
        while not ready(found := self.read(path)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Gave up waiting for {path}: {found}")
            time.sleep(0.1)
        return found

    def checked(self, signature: Json) -> Json:
        """The signature, once any checks of it have finished."""
        return self.wait_for(
            f"/signatures/{signature['id']}",
            lambda now: (now["voice_check"] or {}).get("outcome") != "queued",
        )
