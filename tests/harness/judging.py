"""Counting what was lost, duplicated or stuck, with only what a partner and its signers can see."""

import hashlib
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cryptography import x509

from sayso.demo.partner import Json, Partner
from signatures.evidence.bundles.verifying import UnsoundBundleError, verify
from tests.harness.signers import Errand

ONCE_FOR_A_DOCUMENT = ("document.created", "signature.signed", "signature.checked", "document.completed")


@dataclass(frozen=True)
class Outside:
    partner: Partner
    errands: Sequence[Errand]
    delivered: Sequence[Json]  # the events that the receiver acknowledged

    def documents(self) -> list[Json]:
        return list(self._pages("/documents"))

    def undelivered(self) -> list[str]:
        delivered = {event["id"] for event in self.delivered}
        return [
            f"{e['type']} {e['id']} never arrived" for e in self._pages("/events") if e["id"] not in delivered
        ]

    def stuck(self) -> list[str]:
        """A document must end up sealed, or before a person."""
        waiting = [f"{each['title']} is still open" for each in self.documents() if each["state"] == "open"]
        return waiting + [f"{each.name} could never be sent" for each in self.errands if not each.signature]

    def lost(self) -> list[str]:
        seal = x509.load_pem_x509_certificates(self.partner.http.get("/seal.pem").raise_for_status().content)
        signed = [errand for errand in self.errands if errand.believes_signed]
        return self.undelivered() + [
            f"{each.name}: {why}" for each in signed if (why := self._loss(each, seal))
        ]

    def duplicated(self) -> list[str]:
        found = [f"{each.name} signed twice" for each in self.errands if each.times_told_signed > 1]
        titles = Counter(document["title"] for document in self.documents())
        found += [f"{title} was created {count} times" for title, count in titles.items() if count > 1]
        ids = defaultdict(set)
        for event in [*self._pages("/events"), *self.delivered]:
            if event["type"] in ONCE_FOR_A_DOCUMENT:
                ids[event["type"], event["data"]["document"]["id"]].add(event["id"])
        return found + [f"{what} came under {len(each)} ids" for what, each in ids.items() if len(each) > 1]

    def _loss(self, errand: Errand, seal: list[x509.Certificate]) -> str | None:
        assert errand.signature
        signature = self.partner.read(f"/signatures/{errand.signature['id']}")
        if signature["state"] != "signed":
            return f"heard that it was signed, but it is {signature['state']}"
        for recording in (attempt["recording"] for attempt in signature["attempts"]):
            audio = self.partner.http.get(f"/recordings/{recording['id']}").content
            if hashlib.sha256(audio).hexdigest() != recording["sha256"]:
                return "a recording is missing"
        path = f"/documents/{signature['document_id']}"
        if self.partner.read(path)["state"] == "completed":
            try:
                verify(io.BytesIO(self.partner.http.get(f"{path}/evidence.zip").content), seal)
            except UnsoundBundleError as error:
                return f"its bundle does not verify: {error}"
        return None

    def _pages(self, path: str) -> Iterator[Json]:
        cursor: dict[str, str] = {}
        while True:
            page = self.partner.http.get(path, params={"limit": "100", **cursor}).raise_for_status().json()
            yield from page["items"]
            if not page.get("has_more", page["next_cursor"]):
                return
            cursor = {"cursor": page["next_cursor"]}
