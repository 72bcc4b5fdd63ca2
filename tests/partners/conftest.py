import io
import json

import pytest
from django.test import Client

from partners import keys
from tests.records import PDF, STATEMENT


class Api(Client):
    """A partner's client, with its key."""

    def __init__(self, organisation):
        self.key, self.secret = keys.create(organisation, name="Test", by="test")
        super().__init__(headers={"Authorization": f"Bearer {self.secret}"})

    def create(self, pdf=PDF, **changes):
        signers = [{"external_id": "a", "name": "Signer A"}]
        details = {"title": "Tenancy", "statement": STATEMENT, "signers": signers} | changes
        return self.post("/api/v1/documents", {"file": io.BytesIO(pdf), "details": json.dumps(details)})

    def post_json(self, path, **body):
        return self.post(path, body, content_type="application/json")


@pytest.fixture
def api(organisation):
    return Api(organisation)


@pytest.fixture
def other_api(other_organisation):
    return Api(other_organisation)
