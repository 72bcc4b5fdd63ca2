"""Nobody is asked for consent in a language other than their own without the sender knowing."""

import pytest

from sayso.health import checks
from signatures.errors import ConflictError
from signatures.models import Organisation, Signature, Signer
from telephony.packs import library
from tests.records import make_pack_row

SPANISH = "Yo acepto pagar $950 el 03/04/2027 por la vivienda de la calle Mayor."
SCRIPT = [{"ask": "¿Entiende sus derechos y los acepta?", "answer": "yes"}]


def create(api, language=None, **changes):
    return api.create(signers=[{"external_id": "a", "name": "Signer A", "language": language}], **changes)


def warnings(api, signature):
    return " ".join(each["detail"] for each in api.read(f"documents/{signature['document_id']}")["warnings"])


def test_the_languages_are_saysos_own_and_the_organisations_packs(api, other_api, organisation):
    make_pack_row(organisation, "ar")

    assert api.read("languages") == ["ar", "en", "es"]
    assert other_api.read("languages") == ["en", "es"]


@pytest.mark.parametrize(
    "ask",
    [
        lambda api: create(api, "fr"),
        lambda api: api.send(
            f"templates/{api.template().json()['id']}/documents",
            signers=[{"external_id": "a", "name": "Signer A", "language": "fr"}],
            variables={"address": "Elm Road", "rent": "$950"},
        ),
        lambda api: api.send(
            "voice-requests/enrolments", external_id="b", signer_name="B", kind="prompted", language="fr"
        ),
        lambda api: api.send("voice-requests/identifications", language="fr"),
        lambda api: api.send(f"signatures/{api.signature()['id']}/signer", "patch", language="fr"),
    ],
    ids=["document", "template", "enrolment", "identification", "correction"],
)
def test_a_language_that_cannot_be_spoken_is_refused_and_the_others_are_named(api, ask):
    response = ask(api)

    assert response.status_code == 422
    assert "Sayso cannot speak “fr”. It speaks en, es." in response.json()["detail"]
    assert not Signer.objects.filter(language="fr").exists()


def test_a_sheet_names_the_row_with_such_a_language(api):
    sheet = b"signer_id,name,language,address,rent\n1,Signer A,FR,Elm Road,$950\n"
    batch = api.upload("batches", sheet, {"template_id": api.template().json()["id"]}).json()

    [error] = api.read(f"batches/{batch['id']}/rows")["items"][0]["errors"]

    assert "cannot speak “fr”" in str(error)


def test_a_signer_who_was_stored_with_such_a_language_is_reported(api):
    signature = api.signature()
    Signer.objects.update(language="fr")

    assert "cannot sign by voice" in warnings(api, signature)
    assert "cannot speak “fr”" in create(api).json()["detail"]
    with pytest.raises(checks.LimitedError, match="1 in “fr”"):
        checks.call_languages()


def test_an_incomplete_pack_draws_a_warning(api, organisation):
    make_pack_row(organisation, "ar", prompts_in_english=9)

    assert "9 prompts are in English" in warnings(api, api.signature({"language": "ar"}))


def test_a_pack_stays_until_nobody_needs_it(api, organisation):
    pack = make_pack_row(organisation, "pt")
    signature = api.signature({"language": "pt-BR"})

    with pytest.raises(ConflictError, match="1 open"):
        library.remove(pack, by="test")
    assert "pt" in api.read("languages")
    api.send(f"documents/{signature['document_id']}/void", reason="Moved")
    library.remove(pack, by="test")
    assert "pt" not in api.read("languages")


@pytest.mark.parametrize(
    ("home", "language", "read_as"),
    [
        ("en-US", "es", "dólares] el [cuatro de marzo"),
        ("en-US", "es-AR", "dólares] el [cuatro de marzo"),
        ("en-US", "es-MX", "pesos] el [tres de abril"),
        ("en-AU", "es", "dólares] el [tres de abril"),
        ("es-MX", None, "pesos] el [tres de abril"),
    ],
)
def test_a_statement_is_read_in_the_signers_language_and_the_senders_country(api, home, language, read_as):
    Organisation.objects.update(locale=home)

    assert read_as in api.signature({"language": language}, statement=SPANISH)["spoken_form"]


def test_another_countrys_way_with_dates_and_dollars_draws_a_warning(api):
    assert not warnings(api, api.signature({"language": "es"}, statement=SPANISH))
    assert "read as in es-MX" in warnings(api, api.signature({"language": "es-MX"}, statement=SPANISH))


def test_a_returning_signer_keeps_their_language(api):
    create(api, "es", statement=SPANISH)

    assert "novecientos" in api.signature(statement=SPANISH)["spoken_form"]


def test_a_spanish_statement_for_an_english_signer_is_refused(api):
    assert "set the signer's language to “es”" in create(api, statement=SPANISH).json()["detail"]


def test_spanish_names_leave_a_statement_english(api):
    statement = "I, Ana de la Cruz y de los Santos del Río, accept: rent $950, deposit $500."

    assert create(api, statement=statement).status_code == 201


def test_a_statement_in_the_organisations_language_can_still_be_read(api):
    signature = api.signature({"language": "es"})

    assert Signature.objects.get().locale == "en-US"
    assert "their text is in English" in warnings(api, signature)


def test_a_script_must_be_in_a_language_that_sayso_speaks_to_the_signer(api, organisation):
    make_pack_row(organisation, "ar")
    english = [{"ask": "Do you understand your rights?", "answer": "yes"}]

    assert create(api, "es", statement=None, script=SCRIPT).status_code == 201
    assert "written in English" in create(api, "es", statement=None, script=english).json()["detail"]
    assert "cannot speak a script" in create(api, "ar", statement=None, script=english).json()["detail"]


def test_a_spanish_template_is_checked_as_spanish(api):
    def template(amount):
        return api.template(
            statement=f"Yo, {{{{name}}}}, acepto pagar {amount} por el piso n.º {{{{address}}}}."
        )

    assert template("1.250 €").status_code == 201
    assert template("1,25,0 €").status_code == 422


def test_a_secret_must_be_as_long_as_its_spanish_request_says(api):
    script = [{"key": "Marque su fecha de nacimiento, con ocho dígitos.", "equals": "7041956"}, *SCRIPT]

    assert "asks for ocho digits" in create(api, "es", statement=None, script=script).json()["detail"]
