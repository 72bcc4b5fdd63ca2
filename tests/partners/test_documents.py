import hashlib
import io
import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone
from reportlab.pdfgen.canvas import Canvas

from partners.access import keys
from partners.models import ApiKey
from signatures.models import Document, Signer, VoiceCheck
from signatures.privacy import erasure
from tests import auditing
from tests.records import ALL_CONSENTS, PDF, make_document, make_pack_row, make_signature, signed_and_checked


def signer(**changes):
    return {"signers": [{"external_id": "a", "name": "Signer A"} | changes]}


def locked_pdf():
    file = io.BytesIO()
    canvas = Canvas(file, encrypt="password")
    canvas.showPage()
    canvas.save()
    return file.getvalue()


def stored_files():
    return {path for path in (settings.SAYSO_DATA_DIR / "files").rglob("*") if path.is_file()}


def test_a_new_document_comes_back_with_codes_and_the_spoken_form(api):
    response = api.create()

    document = response.json()
    [signature] = document["signatures"]
    assert (response.status_code, document["state"], signature["state"]) == (201, "open", "pending")
    assert document["sha256"] == hashlib.sha256(PDF).hexdigest()
    assert re.fullmatch(r"\d{4} \d{4} \d{4}", signature["access_code"])
    assert "fifty dollars]" in signature["spoken_form"]
    assert api.get(f"/api/v1/documents/{document['id']}").json() == document
    assert api.get(f"/api/v1/documents/{document['id']}/file").content == PDF


def test_a_returning_signer_is_recognised_and_earlier_documents_keep_their_name(api):
    first = api.create(**signer(phone="(202) 555-0143")).json()
    api.create(**signer(name="SIGNER A"))

    assert [(each.name, each.phone) for each in Signer.objects.all()] == [("Signer A", "+12025550143")]
    assert api.get(f"/api/v1/documents/{first['id']}").json()["signatures"][0]["signer"]["name"] == "Signer A"


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"pdf": b"just text"}, "file", "not a PDF"),
        ({"pdf": PDF[:300]}, "file", "damaged"),
        ({"pdf": locked_pdf()}, "file", "password"),
        ({"statement": " "}, "statement", "empty"),
        ({"title": "a\x00b"}, "title", "Control characters"),
        ({"titel": "Tenancy"}, "titel", "not permitted"),
        ({"signers": []}, "signers", "at least 1"),
        ({"signers": signer()["signers"] * 2}, "signers.1.external_id", "twice"),
        ({"expires_at": "2020-01-01T00:00:00Z"}, "expires_at", "passed"),
        (signer(phone="+1 000 555"), "signers.0.phone", "No such phone number"),
        (signer(email="nobody"), "signers.0.email", "not an email address"),
        (signer(language="Arabic"), "signers.0.language", "pattern"),
        ({"metadata": {"flat": ["4B"]}}, "metadata.flat", "string"),
        ({"expires_at": "9999-12-31T23:59:59-10:00"}, "expires_at", "year"),
        (signer(statement="I agree."), "signers.0.statement", "short"),
    ],
)
def test_bad_input_is_refused_by_field_and_leaves_nothing_behind(api, changes, field, cause):
    before = stored_files()
    response = api.create(**changes)

    [error] = response.json()["errors"]
    assert (response.status_code, response["Content-Type"]) == (422, "application/problem+json")
    assert error["field"] == field
    assert cause in error["detail"]
    assert (Document.objects.count(), Signer.objects.count(), stored_files()) == (0, 0, before)


def test_pages_give_each_document_once_in_a_fixed_number_of_queries(
    api, organisation, django_assert_max_num_queries
):
    made = [str(make_document(organisation, "a", "b").pk) for _ in range(7)]
    Document.objects.filter(pk__in=made[2:6]).update(created_at=Document.objects.get(pk=made[2]).created_at)

    listed, cursor = [], ""
    while cursor is not None:
        with django_assert_max_num_queries(7):
            page = api.get("/api/v1/documents", {"limit": 3, "cursor": cursor}).json()
        listed, cursor = listed + [item["id"] for item in page["items"]], page["next_cursor"]
    assert sorted(listed) == sorted(made)
    assert (listed[0], listed[-1]) == (made[-1], made[0])


def test_an_erased_signer_who_returns_is_no_longer_erased(api, organisation):
    signature = signed_and_checked(make_signature(organisation))
    erasure.erase_signer(signature.signer, by="test")
    api.create()

    assert Signer.objects.get().erased_at is None


def test_filters_narrow_the_list(api):
    first = api.create(external_id="lease-1").json()
    second = api.create(**signer(external_id="b")).json()

    def found(**query):
        return [item["id"] for item in api.read("documents", **query)["items"]]

    assert found(external_id="lease-1") == found(signer="a") == [first["id"]]
    assert found(created_before=Document.objects.get(pk=second["id"]).created_at) == [first["id"]]
    assert found(created_after=Document.objects.get(pk=first["id"]).created_at) == [second["id"]]
    assert found(external_id="lease-1", signer="b") == []


def test_a_deadline_can_be_moved_until_the_document_ends(api, later):
    path = f"documents/{api.create().json()['id']}"
    deadline = (timezone.now() + timedelta(days=40)).isoformat()
    assert api.send(path, "patch", expires_at=deadline).status_code == 200
    later(days=39)
    assert api.read(path)["state"] == "open"

    later(days=2)
    assert api.read(path)["state"] == "expired"
    assert api.send(path, "patch", expires_at="2999-01-01T00:00:00Z").status_code == 409


def test_a_statement_to_repeat_in_another_language_is_kept_as_typed(api, organisation):
    make_pack_row(organisation, "ar")
    signature = api.signature({"language": "ar", "repeat_after_me": True}, statement="أوافق على العقد")

    assert (signature["spoken_form"], signature["repeat_after_me"]) == ("أوافق على العقد", True)


def test_a_signature_shows_how_it_was_given_and_its_whole_call(api, organisation):
    seen = api.read(f"signatures/{signed_and_checked(make_signature(organisation)).pk}")

    [call] = seen["calls"]
    sound = api.fetch(f"recordings/{call['recording']['id']}").content
    assert (seen["manner"], seen["speaker"], seen["consents"]) == ("read", "signer", ALL_CONSENTS)
    assert (call["outcome"], call["recording"]["sha256"]) == ("signed", hashlib.sha256(sound).hexdigest())


def test_the_references_of_a_voice_can_be_fetched(api, organisation):
    first, second = (signed_and_checked(make_signature(organisation)) for _ in range(2))
    type(second).objects.filter(pk=second.pk).update(voice_details={"compared_with": [str(first.pk)]})

    assert api.fetch(f"signatures/{first.pk}/references.zip").status_code == 409
    assert b"reference-1.wav" in api.fetch(f"signatures/{second.pk}/references.zip").content


def test_evidence_can_be_fetched_once_the_document_is_completed(api, organisation):
    signature = make_signature(organisation)
    path = f"documents/{signature.document_id}"
    assert api.fetch(f"{path}/sealed.pdf").status_code == 409
    signed_and_checked(signature)

    files = {"sealed_pdf": "sealed.pdf", "certificate": "certificate.pdf", "bundle": "evidence.zip"}
    fetched = {
        kind: hashlib.sha256(api.fetch(f"{path}/{name}").content).hexdigest() for kind, name in files.items()
    }
    assert fetched == {each["kind"]: each["sha256"] for each in api.read(path)["evidence"]}
    assert api.fetch("seal.pem").content.startswith(b"-----BEGIN CERTIFICATE-----")


def test_voiding_twice_is_harmless(api):
    path = f"documents/{api.create().json()['id']}/void"
    first, second = (api.send(path, reason="Sent in error").json() for _ in range(2))

    assert first == second
    assert (first["state"], first["signatures"][0]["access_code"]) == ("voided", None)
    assert [item["id"] for item in api.get("/api/v1/documents?state=voided").json()["items"]] == [first["id"]]


def test_the_partner_sees_attempts_the_check_and_the_review(api, organisation):
    signature = signed_and_checked(make_signature(organisation), VoiceCheck.MISMATCH)
    auditing.confirm(signature.pk, auditor="auditor", note="A cold.")

    seen = api.get(f"/api/v1/signatures/{signature.pk}").json()
    recording = seen["attempts"][0]["recording"]
    assert (seen["voice_check"]["outcome"], seen["review"]["state"], seen["stands"]) == (
        "mismatch",
        "confirmed",
        True,
    )
    assert seen["review"]["decisions"][0]["note"] == "A cold."
    assert (
        hashlib.sha256(api.get(f"/api/v1/recordings/{recording['id']}").content).hexdigest()
        == recording["sha256"]
    )


def test_another_organisations_ids_give_404_and_no_key_gives_401(client, other_api, organisation):
    signature = signed_and_checked(make_signature(organisation))
    document = f"documents/{signature.document_id}"
    paths = [
        document,
        f"{document}/file",
        *(f"{document}/{file}" for file in ("sealed.pdf", "certificate.pdf", "evidence.zip", "addenda/1")),
        f"signatures/{signature.pk}",
        f"signatures/{signature.pk}/letter.pdf",
        f"signatures/{signature.pk}/references.zip",
        f"recordings/{signature.reading.recording_id}",
    ]

    assert {other_api.get(f"/api/v1/{path}").status_code for path in paths} == {404}
    assert {client.get(f"/api/v1/{path}").status_code for path in paths} == {401}
    assert other_api.send(f"{document}/void", reason="Mine").status_code == 404
    assert other_api.get("/api/v1/documents").json()["items"] == []


def test_a_key_is_stored_hashed_and_stops_working_when_revoked(api):
    assert api.secret not in repr(list(ApiKey.objects.values()))

    keys.revoke(api.key, by="test")
    assert api.get("/api/v1/documents").status_code == 401


def test_every_error_is_a_problem_document(api):
    responses = [
        api.get("/api/v1/nothing"),
        api.delete("/api/v1/documents"),
        api.get("/api/v1/documents/not-an-id"),
        api.get("/api/v1/documents?cursor=nonsense"),
        api.post("/api/v1/documents", {"file": io.BytesIO(PDF), "details": "{"}),
        api.send("documents", title="No file"),
    ]

    assert [response.status_code for response in responses] == [404, 405, 422, 422, 400, 422]
    assert {response["Content-Type"] for response in responses} == {"application/problem+json"}


def test_the_browsable_docs_load_nothing_from_other_hosts(client):
    page = client.get("/api/v1/docs").content.decode()

    assert "swagger-ui" in page
    assert "//" not in page
