import hashlib
from functools import cache

import pytest

from signatures.models import Document, EventKind, Signature
from tests.partners.client import TEMPLATE
from tests.records import run_jobs, signed_and_checked
from tests.signatures.evidence.forms import samples
from tests.signatures.evidence.forms.tools import standing, text_within, values_in

application = cache(samples.application)
SIGNER = {"external_id": "a", "name": "Sample Signer"}
FORM = {
    "title": "Application",
    "statement": "I, {{name}}, apply for insurance, and say that my answers are true.",
    "fields": {
        "insured": "{{name}}",
        "policy": "P{{policy}}",
        "tobacco": "{{smokes}}",
        "history": "{{history}}",
        "billing": "Yearly",
    },
    "places": [{"signature_field": "signature", "date_field": "signed_on"}],
}
VARIABLES = {"policy": "1234", "smokes": "no", "history": ""}
SCRIPT = [
    {"ask": "Do you use tobacco?", "answer": "yes_or_no", "id": "smokes"},
    {"ask": "Do you want your notices by email?", "answer": "yes_or_no", "id": "email"},
    {"ask": "Tell us of any illness.", "answer": "free", "id": "illness"},
]


def template_of(api, **changes):
    return api.upload("templates", application(), TEMPLATE | FORM | changes)


def sealed(api, document):
    for signature in Signature.objects.filter(document=document["id"]):
        signed_and_checked(signature)
    return api.fetch(f"documents/{document['id']}/sealed.pdf").content


def test_the_signer_sees_and_the_hash_covers_the_filled_form(api):
    signer = SIGNER | {"signature_field": "signature", "date_field": {"page": 1, "box": [300, 400, 100, 16]}}
    fields = {"insured": "Sample Signer", "policy": 1234, "tobacco": True}
    document = api.create(application(), signers=[signer], fields=fields).json()

    sent = api.fetch(f"documents/{document['id']}/file").content
    assert hashlib.sha256(sent).hexdigest() == document["sha256"]
    assert values_in(sent)["policy"] == "1234"
    assert values_in(sent)["tobacco"] == "/Yes"
    created = Document.objects.get().events.get(kind=EventKind.DOCUMENT_CREATED).payload
    assert created["blank_sha256"] == hashlib.sha256(application()).hexdigest()
    place = document["signatures"][0]["signature_field"]
    assert place == {"page": 1, "box": [60, 656, 200, 36], "field": "signature"}
    assert text_within(sealed(api, document), place["box"]).startswith("Sample Signer Signed by voice")


@pytest.mark.parametrize(
    ("fields", "signer", "path"),
    [
        ({"nothing": "x"}, {}, "fields.nothing"),
        ({"insured": None}, {}, "fields.insured"),
        ({"insured": "x" * 5001}, {}, "fields.insured"),
        ({}, {"signature_field": "nothing"}, "signers.0.signature_field"),
        ({}, {"signature_field": ""}, "signers.0.signature_field"),
        ({}, {"signature_field": {"box": [0, 0, 200, 36]}}, "signers.0.signature_field"),
        ({}, {"date_field": {"anchor": "Application", "field": "day"}}, "signers.0.date_field"),
        ({}, {"answer_fields": {"tobacco": "smokes"}}, "signers.0.answer_fields.tobacco"),
    ],
)
def test_a_refusal_names_the_field_and_sends_nothing(api, fields, signer, path):
    response = api.create(application(), fields=fields, signers=[SIGNER | signer])

    assert response.status_code == 422
    assert [each["field"] for each in response.json()["errors"]] == [path]
    assert not Document.objects.exists()


def test_a_template_fills_its_fields_and_keeps_its_places(api):
    template = template_of(api).json()
    path = f"templates/{template['id']}/documents"
    witness = {"external_id": "b", "name": "Sample Witness", "signature_field": "witness"}
    document = api.send(
        path, signers=[SIGNER, witness], variables=VARIABLES, fields={"billing": "Monthly"}
    ).json()

    assert template["variables"] == ["history", "policy", "smokes"]
    assert [each["signature_field"]["field"] for each in document["signatures"]] == ["signature", "witness"]
    expected = {"insured": "Sample Signer", "policy": "P1234", "tobacco": "/Off", "billing": "/Monthly"}
    assert expected.items() <= values_in(sealed(api, document)).items()


def test_a_template_that_fills_nothing_shares_its_pdf(api):
    template = template_of(api, fields={}).json()

    document = api.send(f"templates/{template['id']}/documents", signers=[SIGNER]).json()

    assert document["sha256"] == template["sha256"]


def test_a_templates_fields_are_listed(api):
    fields = api.read(f"templates/{template_of(api).json()['id']}/fields")

    [state] = (each for each in fields if each["name"] == "state")
    assert (
        state.items()
        >= {"kind": "choice", "options": ["New York", "Texas"], "box": [60, 242, 120, 20]}.items()
    )


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"fields": {"nothing": "{{policy}}"}}, "fields.nothing"),
        ({"fields": {"state": "Ohio"}}, "fields.state"),
        ({"fields": {"insured": "{{Name}}"}}, "fields.insured"),
        ({"fields": {"signed_on": "{{day}}"}}, "places.0.date_field"),
        (
            {"statement": None, "script": [*SCRIPT, {"key": "Key in your policy.", "equals": "{{policy}}"}]},
            "fields.policy",
        ),
    ],
)
def test_a_template_that_no_values_could_mend_is_refused(api, changes, path):
    assert [each["field"] for each in template_of(api, **changes).json()["errors"]] == [path]


@pytest.mark.parametrize("variables", [VARIABLES | {"policy": "123456789"}, {"smokes": "no", "history": ""}])
def test_the_variable_is_blamed_for_its_field(api, variables):
    response = api.send(
        f"templates/{template_of(api).json()['id']}/documents", signers=[SIGNER], variables=variables
    )

    assert [each["field"] for each in response.json()["errors"]] == ["variables.policy"]


def test_a_sheet_shows_each_cell_that_does_not_fit_before_anything_is_sent(api):
    sheet = b"id,name,policy,smokes,history\n1,Signer One,0001,Y,\n2,Signer Two,123456789,maybe,None\n"
    batch = api.upload("batches", sheet, {"template_id": template_of(api).json()["id"]}).json()
    good, bad = api.read(f"batches/{batch['id']}/rows")["items"]
    api.send(f"batches/{batch['id']}/send", skip_invalid=True)
    run_jobs()

    assert [each["field"] for each in bad["errors"]] == ["policy", "smokes"]
    assert good["preview"]["fields"]["policy"] == "P0001"
    [document] = api.read("documents")["items"]
    assert values_in(pdf := sealed(api, document))["tobacco"] == "/Yes"
    assert standing(pdf) == [True]


@pytest.mark.parametrize(
    ("said", "written"), [("Only a cold.", "Only a cold."), ("A cold. " * 40, "See the certificate")]
)
def test_a_scripts_answers_fill_fields_at_sealing(sandbox, said, written):
    answer_fields = {
        "tobacco": "smokes",
        "no_tobacco": "smokes=no",
        "by_email": "email",
        "initials": "email",
        "insured": "illness",
    }
    signers = [SIGNER | {"answer_fields": answer_fields}]
    document = sandbox.create(application(), statement=None, script=SCRIPT, signers=signers).json()
    answers = {"smokes": "no", "email": "yes", "illness": said}
    sandbox.send(
        f"signatures/{document['signatures'][0]['id']}/simulate", outcome="reference", answers=answers
    )
    run_jobs()

    expected = {
        "tobacco": "/Off",
        "no_tobacco": "/Yes",
        "by_email": "/Yes",
        "initials": "Yes",
        "insured": written,
    }
    assert (
        expected.items() <= values_in(sandbox.fetch(f"documents/{document['id']}/sealed.pdf").content).items()
    )


def test_a_field_with_no_room_for_an_answer_does_not_look_unanswered(sandbox):
    signers = [SIGNER | {"answer_fields": {"initials": "illness"}}]
    document = sandbox.create(application(), statement=None, script=SCRIPT, signers=signers).json()
    answers = {"smokes": "no", "email": "yes", "illness": "Asthma."}
    sandbox.send(
        f"signatures/{document['signatures'][0]['id']}/simulate", outcome="reference", answers=answers
    )
    run_jobs()

    assert values_in(sandbox.fetch(f"documents/{document['id']}/sealed.pdf").content)["initials"] == "…"


def test_a_correction_lists_the_forms_that_were_filled_with_the_old_name(api):
    template = template_of(api).json()
    named = api.send(f"templates/{template['id']}/documents", signers=[SIGNER], variables=VARIABLES).json()
    api.create(application(), fields={"insured": "Somebody Else"}, signers=[SIGNER])

    corrected = api.send("signers/a/correct", name="Sample Singer").json()

    assert corrected["documents_with_old_name"] == [named["id"]]
