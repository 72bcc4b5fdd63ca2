import pytest
from hypothesis import given
from hypothesis import strategies as st

import languages
from compliance.engine.statement import StatementError
from languages.writing.characters import plain_text
from partners.bulk import sheets
from partners.documents import templating, variables
from tests.records import PDF, run_jobs

SIGNERS = [{"external_id": "a", "name": "Alice"}, {"external_id": "b", "name": "Robert"}]


def send(api, template=None, **values):
    template = template or api.template().json()
    values = {"address": "Rose Cottage", "rent": "$950"} | values
    return api.send(f"templates/{template['id']}/documents", signers=SIGNERS, variables=values)


def test_a_template_gives_each_signer_their_own_statement(api):
    template = api.template().json()
    document = send(api, template).json()

    assert (template["variables"], document["title"]) == (["address", "rent"], "Tenancy of Rose Cottage")
    assert [each["statement"][:19] for each in document["signatures"]] == [
        "I, Alice, agree to ",
        "I, Robert, agree to",
    ]
    assert "fifty dollars]" in document["signatures"][0]["spoken_form"]
    assert api.read("documents", template_id=template["id"])["items"] == [document]


@pytest.mark.parametrize("rent", ["$950] but not [this", "$950］ but not ［this"])
def test_a_value_cannot_break_out_of_its_term(api, rent):
    spoken = send(api, address="[Rose] Cottage", rent=rent).json()["signatures"][0]["spoken_form"]

    assert "dollars but not this]" in spoken
    assert "[rose" not in spoken


def test_no_character_of_a_value_is_read_as_a_bracket():
    def is_read_as_bracket(character):
        try:
            return bool(set(plain_text(character, languages.of("en"))) & set("[]"))
        except StatementError:
            return False

    brackets = "".join(filter(is_read_as_bracket, map(chr, range(0x20000))))
    assert len(brackets) >= 4
    assert not any(map(is_read_as_bracket, variables.fill_statement("{{x}}", {"x": brackets})))


@given(st.lists(st.sampled_from(["{{", "}}", "a", "b", "\\1", "{{b}}", " "])).map("".join))
def test_a_value_is_never_read_as_a_template(value):
    assert variables.fill_statement("{{a}}|{{b}}", {"a": value, "b": "B"}) == f"{value}|B"


@pytest.mark.parametrize(
    ("values", "field"),
    [({"rent": ""}, "variables.rent"), ({"rnet": "1"}, "variables.rnet"), ({"address": "北京"}, "statement"),
     ({"address": "a " * 150}, "title")],
)  # fmt: skip
def test_values_that_do_not_fit_are_refused_by_field(api, values, field):
    assert send(api, **values).json()["errors"][0]["field"] == field


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("I agree to pay {rent}.", "not a variable"),
        ("I pay [{{rent}}.", "never closed"),
        ("I agree.", "too short"),
    ],
)
def test_a_template_that_could_never_be_sent_is_refused(api, statement, cause):
    [error] = api.template(statement=statement).json()["errors"]

    assert error["field"] == "statement"
    assert cause in error["detail"]


def test_a_value_after_a_currencys_sign_must_be_a_number(api):
    template = api.template(statement="I agree to rent {{address}}, and to pay ${{rent}} each month.").json()

    assert [send(api, template, rent=rent).status_code for rent in ("950", "$950", "about 950")] == [
        201,
        422,
        422,
    ]


def test_documents_outlive_their_template(api):
    template = api.template().json()
    document = send(api, template).json()
    assert api.send(f"templates/{template['id']}", "delete").status_code == 204
    run_jobs()

    assert api.read("templates")["items"] == []
    assert api.fetch(f"documents/{document['id']}/file").content == PDF


def deleting_first(api, template, step):
    def delete_and_go_on(*arguments):
        api.send(f"templates/{template['id']}", "delete")
        run_jobs()
        return step(*arguments)

    return delete_and_go_on


def test_a_template_deleted_in_mid_request_makes_no_document_without_a_pdf(api, monkeypatch):
    template = api.template().json()
    monkeypatch.setattr(templating, "fill", deleting_first(api, template, templating.fill))

    assert (send(api, template).status_code, api.read("documents")["items"]) == (409, [])


def test_a_template_deleted_in_mid_request_makes_no_batch(api, monkeypatch):
    template = api.template().json()
    monkeypatch.setattr(sheets, "read", deleting_first(api, template, sheets.read))
    refusal = api.upload(
        "batches", b"id,name,address,rent\n1,Al,Rose Cottage,$950", {"template_id": template["id"]}
    )

    assert (refusal.status_code, api.read("batches")["items"]) == (409, [])


def test_a_templates_pdf_can_be_fetched(api, other_api):
    path = f"templates/{api.template().json()['id']}/file"

    assert api.fetch(path).content == PDF
    assert other_api.fetch(path).status_code == 404
