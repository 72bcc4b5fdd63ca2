from signatures.models import Signer
from tests.records import make_signature, signed_and_checked
from tests.signatures.evidence.tools import members_of

PATH = "/api/v1/signers/branch/7"


def test_a_partner_exports_and_erases_a_signer_by_their_own_id(api, organisation):
    signature = signed_and_checked(make_signature(organisation, "branch/7"))

    assert "signer.json" in members_of(api.get(f"{PATH}/export.zip").content)
    assert api.delete(f"{PATH}/voiceprint").json() == {"erased": {}, "kept": []}
    assert api.send("signers/branch/7/erase").json()["kept"][0]["document_id"] == str(signature.document_id)
    report = api.send("signers/branch/7/erase", including_evidence=True).json()

    assert (report["kept"], report["erased"]["recordings"]) == ([], 3)
    assert api.send("signers/branch/7/erase").status_code == 404
    assert api.get(f"/api/v1/documents/{signature.document_id}/sealed.pdf").status_code == 409
    assert api.get(f"/api/v1/signatures/{signature.pk}").status_code == 200
    assert api.get("/api/v1/events").status_code == 200


def test_neither_another_organisation_nor_a_test_key_reaches_a_real_signer(other_api, sandbox, organisation):
    make_signature(organisation, "branch/7")

    for client in (other_api, sandbox):
        answers = (
            client.get(f"{PATH}/export.zip"),
            client.send("signers/branch/7/erase"),
            client.delete(f"{PATH}/voiceprint"),
        )
        assert [each.status_code for each in answers] == [404] * 3
    assert Signer.objects.get().erased_at is None
