"""The OpenAPI document, and Schemathesis against every operation in it."""

import itertools
import json
from collections import defaultdict

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from schemathesis import GenerationMode, checks

from partners.api.root import api as rest
from partners.events.event_types import EVENT_TYPES
from partners.models import Delivery
from signatures.models import Signature
from tests.records import PDF, STATEMENT, signed_and_checked

DOCUMENT = json.loads(json.dumps(rest.get_openapi_schema(), default=str))
SHEET = b"id,name,address,rent\n1,Alice,Rose Cottage,$950"
# A generated script or form field would all but never suit the PDF.
PLAIN_DETAILS = {
    "documents": {"title": "Lease", "statement": STATEMENT, "signers": [{"external_id": "b", "name": "B"}]},
    "templates": {"name": "Lease", "title": "Lease", "statement": STATEMENT},
}
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_document_is_valid_and_describes_every_webhook():
    schemathesis.openapi.from_dict(DOCUMENT).validate()

    assert DOCUMENT["webhooks"].keys() == EVENT_TYPES.keys()
    body = DOCUMENT["webhooks"]["document.completed"]["post"]["requestBody"]["content"]["application/json"]
    assert body["schema"] == {"$ref": "#/components/schemas/EventOut"}


def test_no_two_schemas_share_a_name(monkeypatch):
    """django-ninja would let the later one stand for both."""
    found = defaultdict(set)

    def note(document, definitions):
        for name, schema in definitions.items():
            found[name].add(frozenset(schema.get("properties") or schema.get("enum", ())))

    monkeypatch.setattr(OpenAPISchema, "add_schema_definitions", note)
    NinjaAPI.get_openapi_schema(rest)  # made afresh
    assert len(found) > 50
    assert [name for name, shapes in found.items() if len(shapes) > 1] == []


def test_the_examples_make_a_document_and_fill_a_template(api):
    def example(name):
        fields = DOCUMENT["components"]["schemas"][name]["properties"]
        found = {key: [field, *field.get("anyOf", [])] for key, field in fields.items()}
        return {
            key: each["examples"][0] for key, forms in found.items() for each in forms if "examples" in each
        }

    signers = [example("SignerDraft")]
    template = api.template(**example("TemplateDraft")).json()
    assert api.create(**example("DocumentDraft"), signers=signers).status_code == 201
    filled = api.send(f"templates/{template['id']}/documents", **example("FilledTemplate"), signers=signers)
    assert filled.status_code == 201


@pytest.fixture
def known_ids(api, twilio):
    """Values for the generated requests to use. No job runs, so nothing is sent anywhere."""
    endpoint = api.send("webhooks", url="https://example.org").json()
    pending, signed = api.signature({"email": "signer@example.org", "phone": "202 555 0143"}), api.signature()
    reading = signed_and_checked(Signature.objects.get(pk=signed["id"])).reading
    template = api.template().json()
    return {
        "document_id": [pending["document_id"], signed["document_id"]],
        "signature_id": [pending["id"], signed["id"]],
        "recording_id": [reading.recording_id],
        "template_id": [template["id"]],
        "batch_id": [api.upload("batches", SHEET, {"template_id": template["id"]}).json()["id"]],
        "endpoint_id": [endpoint["id"]],
        "delivery_id": [Delivery.objects.first().pk],
        "key_id": [api.send("keys", name="Spare", is_test=False).json()["id"]],
        "request_id": [api.send("voice-requests/identifications").json()["id"]],
        "external_id": ["a"],
        "signer_name": ["Signer A"],
        "url": ["https://example.org/sayso"],
        "statement": [STATEMENT],
        "cursor": [""],
        "encoding": ["utf-8"],
    }


@pytest.fixture
def application():
    """As under Django's own test client, a request must leave the test's transaction open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
def test_no_generated_request_breaks_the_documented_contract(api, known_ids, application, subtests):
    schema = schemathesis.openapi.from_dict(DOCUMENT)
    schema.app, succeeded = application, set()
    choices = itertools.cycle(range(8))  # drawn, they would mostly be the first
    for operation in (result.ok() for result in schema.get_all_operations()):
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

        @settings(max_examples=16, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(cases)
        def answers_as_documented(case):
            if (choice := next(choices)) < 7:  # mostly reach past "not found" and "not a PDF"
                aim(case, known_ids, choice)
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {api.secret}"})
                transaction.set_rollback(True)
            case.validate_response(response, checks=CHECKS)
            if response.status_code < 300:
                succeeded.add(case.operation.label)

        with subtests.test(operation.label):
            answers_as_documented()

    # Refusing everything would conform too.
    labels = {result.ok().label for result in schema.get_all_operations()}
    assert len(succeeded) > 0.75 * len(labels), sorted(labels - succeeded)


def aim(case, known_ids, choice):
    details = case.body.get("details") if isinstance(case.body, dict) else None
    parts = (case.path_parameters, case.query, case.body, details)
    for values in (part for part in parts if isinstance(part, dict)):
        for name in values.keys() & known_ids.keys():
            values[name] = str(known_ids[name][choice % len(known_ids[name])])
    if isinstance(details, dict) and case.path.endswith(("documents", "templates")) and choice % 2:
        case.body["details"] = PLAIN_DETAILS[case.path.rpartition("/")[2]]
    if details is not None:
        case.body["file"] = SHEET if case.path.endswith("batches") else PDF
