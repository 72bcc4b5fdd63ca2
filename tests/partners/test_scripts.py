import hashlib
import json

import pytest
from django.apps import apps
from django.core import serializers

from partners.bulk import rows
from partners.models import BatchRow, IdempotentRequest
from signatures import known_secrets
from signatures.models import Signature
from tests.records import SCRIPT, STATEMENT, run_jobs

SECRET = SCRIPT[4]["equals"]
YES = {"ask": "Do you agree?", "answer": "yes"}
WITH_VARIABLES = [
    {"say": "Your rent for {{address}} is ${{rent}}."},
    {"ask": "Are you {{name}}?", "answer": "yes"},
    {"key": "Key in your date of birth, as eight digits.", "equals": "{{born}}"},
    {"repeat": "I agree to pay ${{rent}} each month."},
]
VALUES = {"address": "Rose Cottage", "rent": "950", "born": SECRET}
SIGNERS = [{"external_id": "a", "name": "Alice Smith"}]


def create(api, script=SCRIPT, **more):
    return api.create(statement=None, script=script, **more)


def template(api, script=WITH_VARIABLES):
    return api.template(statement=None, script=script)


def fill(api, made, **values):
    return api.send(f"templates/{made['id']}/documents", variables=VALUES | values, signers=SIGNERS)


def whole_database():
    tables = (model._base_manager.all() for model in apps.get_models())
    return "".join(serializers.serialize("json", table) for table in tables)


def test_a_script_comes_back_as_it_was_written_but_for_its_secret(api):
    [signature] = create(api).json()["signatures"]

    assert signature["script"] == [*SCRIPT[:4], {"key": SCRIPT[4]["key"]}, SCRIPT[5]]
    assert signature["spoken_form"].endswith("[nine hundred fifty dollars] each month")


def test_a_statement_is_a_script_of_one_read_step(api):
    given, [written] = api.signature(), create(api, [{"read": STATEMENT}]).json()["signatures"]

    assert given["script"] == written["script"] == [{"read": STATEMENT}]
    assert written["statement"] == STATEMENT
    assert not Signature.objects.get(pk=written["id"]).has_script


def test_one_signer_can_have_a_script_of_their_own(api):
    signers = [*SIGNERS, {"external_id": "b", "name": "Bob", "script": [YES]}]
    first, second = api.create(signers=signers).json()["signatures"]

    assert first["script"] == [{"read": STATEMENT}]
    assert second["script"] == [YES]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({}, "just one of"),
        ({"say": "Hello.", "read": "Hello."}, "just one of"),
        ({"ask": "Well?"}, "needs an answer"),
        ({"say": "Hello.", "answer": "yes"}, "no other step takes one"),
        ({"ask": "By email?", "answer": "yes_or_no"}, "needs an id"),
        ({"ask": "By post?", "answer": "yes_or_no", "id": "first"}, "Step 1 already has the id"),
        ({"key": "Your PIN?"}, "needs equals"),
        ({"key": "Your PIN?", "equals": "12"}, "from 4 to 20 digits"),
        ({"key": "Your PIN?", "equals": "07/04/1956"}, "from 4 to 20 digits"),
        ({"key": "Your PIN?", "equals": "{{pin}}"}, "Only a template has variables"),
        ({"key": "Key in 4821.", "equals": "4821"}, "would give this secret away"),
        ({"key": "Key in eight digits.", "equals": "7041956"}, "asks for eight digits, but its secret has 7"),
        ({"say": " "}, "Step 2: The text is empty"),
        ({"repeat": "I pay on [February 30."}, "never closed"),
        ({"say": "Pay by February 30, 2027."}, "not a date"),
    ],
)
def test_a_step_that_cannot_work_is_refused_by_its_number(api, step, cause):
    [error] = create(api, [YES | {"id": "first"}, step]).json()["errors"]

    assert error["field"] == "script.1"
    assert cause in error["detail"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([], "at least 1"),
        ([YES] * 41, "at most 40"),
        ([SCRIPT[0], SCRIPT[4]], "never agree to anything"),
        ([{"say": "We may share it. " * 100}] * 4 + [YES], "too long for a call"),
    ],
)
def test_a_script_that_cannot_work_is_refused(api, script, cause):
    [error] = create(api, script).json()["errors"]

    assert error["field"] == "script"
    assert cause in error["detail"]


def test_a_statement_and_a_script_together_are_refused(api):
    assert "not both" in api.create(script=SCRIPT).json()["detail"]


def test_a_name_that_could_not_be_checked_is_refused(api):
    refusal = create(api, signers=[{"external_id": "a", "name": "李小龍"}]).json()

    assert refusal["errors"][0]["field"] == "signers.0.name"


def test_too_little_speech_draws_a_warning(api):
    assert "only about 5 words" in str(create(api, [SCRIPT[0], YES]).json()["warnings"])
    assert "voice check" not in str(create(api).json()["warnings"])
    assert len(template(api, [YES]).json()["warnings"]) == 1


def test_a_script_draws_a_warning_where_sayso_has_no_voice(api):
    [warning] = create(api).json()["warnings"]

    assert "Without the English voice" in warning["detail"]


def test_every_text_of_a_template_takes_variables(api):
    [signature] = fill(api, template(api).json()).json()["signatures"]

    assert signature["script"] == [
        {"say": "Your rent for Rose Cottage is $950."},
        {"ask": "Are you Alice Smith?", "answer": "yes"},
        {"key": WITH_VARIABLES[2]["key"]},
        {"repeat": "I agree to pay $950 each month."},
    ]
    assert known_secrets.matches(SECRET, Signature.objects.get().steps[2].secret)


def test_a_corrected_name_goes_into_the_script_and_leaves_its_secret(api):
    [signature] = fill(api, template(api).json()).json()["signatures"]
    api.send(f"signatures/{signature['id']}/signer", "patch", name="Alice Smyth")

    assert api.again(signature)["script"][1]["ask"] == "Are you Alice Smyth?"
    assert known_secrets.matches(SECRET, Signature.objects.get().steps[2].secret)


def test_a_variable_that_the_signer_is_shown_cannot_be_a_secret(api):
    refusal = template(api, [*WITH_VARIABLES, {"say": "You were born on {{born}}."}]).json()

    assert refusal["errors"][0]["field"] == "script.2"


def test_a_secret_is_stored_nowhere_and_never_sent_back(api):
    answers = [create(api, headers={"Idempotency-Key": "k"}), made := template(api, SCRIPT)]
    answers.append(
        api.send(
            f"templates/{made.json()['id']}/documents",
            variables={"address": "A"},
            signers=[{"external_id": "b", "name": "Bob"}],
        )
    )
    answers.append(api.fetch("events"))

    assert [each.status_code for each in answers] == [201, 201, 201, 200]
    assert SECRET not in whole_database()
    assert not [each for each in answers if SECRET in each.text or "hmac:" in each.text]
    assert len({each.steps[4].secret for each in Signature.objects.all()}) == 2


def test_a_secret_cannot_be_guessed_from_the_record_of_its_request(api):
    path = f"/api/v1/templates/{template(api).json()['id']}/documents"
    body = json.dumps({"variables": VALUES, "signers": SIGNERS})
    api.post(path, body, content_type="application/json", headers={"Idempotency-Key": "k"})
    parts = [path, api.key.scopes, hashlib.sha256(body.encode()).hexdigest()]

    assert (
        IdempotentRequest.objects.get().fingerprint != hashlib.sha256(json.dumps(parts).encode()).hexdigest()
    )


def test_a_sheet_keeps_only_the_hashes_of_its_secrets(api):
    lines = [f"{n},Al,Elm Road,950,{born}" for n, born in enumerate([SECRET, "7041956", "7/4"])]
    sheet = "\n".join(["id,name,address,rent,born", *lines])
    details = {"template_id": template(api).json()["id"]}
    batch = api.upload("batches", sheet.encode(), details).json()
    _, short, wrong = api.read(f"batches/{batch['id']}/rows")["items"]

    assert "its secret has 7" in short["errors"][0]["detail"]
    assert wrong["errors"][0]["field"] == "born"
    assert "7041956" not in str([rows.cells_of(row) for row in BatchRow.objects.all()])
    assert "hmac:" not in api.fetch(f"batches/{batch['id']}/errors.csv").text

    api.send(f"batches/{batch['id']}/send", skip_invalid=True)
    run_jobs("work_on_batch")

    assert known_secrets.matches(SECRET, Signature.objects.get().steps[2].secret)
    assert api.upload("batches", sheet.encode(), details).json()["already_sent"] == 1


def test_a_simulation_gives_its_answers_in_rest_and_events(sandbox):
    script = [*SCRIPT, {"ask": "What is your job?", "answer": "free", "id": "job"}]
    [signature] = create(sandbox, script).json()["signatures"]
    answers = {"email_notices": "no", "job": "baker"}
    signed = sandbox.send(f"signatures/{signature['id']}/simulate", outcome="match", answers=answers).json()

    assert signed["stands"]
    assert signed["answers"] == answers
    assert sandbox.events("signature.signed")[0]["data"]["details"]["answers"] == {"email_notices": "no"}
    assert sandbox.events("signature.checked")[0]["data"]["details"]["answers"] == answers


@pytest.mark.parametrize("answers", [{"email_notices": "maybe"}, {"colour": "red"}])
def test_a_simulation_refuses_an_answer_that_no_signer_could_give(sandbox, answers):
    [signature] = create(sandbox).json()["signatures"]
    refusal = sandbox.send(f"signatures/{signature['id']}/simulate", outcome="match", answers=answers)

    assert refusal.status_code == 422
