"""Every URL of the admin, as each role, as another organisation and as nobody."""

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from desk.accounts.roles import Role
from desk.models import Member
from signatures.models import AuditEvent
from tests.desk.office import furnish, routes
from tests.desk.people import BACKEND, hire, logged_in, url

MARK = "zebrafinch"
DOORS = {"login", "logout", "code", "authenticator", "join"}
EVERYONE = "index account password recovery_codes queue signatures signatures_show documents documents_show"
EVERYONE += " signers signers_show voices_show"
FILES = " documents_original documents_evidence documents_seal"
# Written out, and not read from the views, so that a page given to the wrong role fails here.
ALLOWED = {
    Role.READ_ONLY: EVERYONE,
    Role.AUDITOR: f"""{EVERYONE} {FILES} queue_next queue_skip queue_take signatures_decide signatures_sound
        signatures_waveform signatures_references signatures_unlist signatures_export documents_export
        voices_decide voices_sound voices_waveform""",
    Role.SENDER: f"""{EVERYONE} {FILES} documents_send documents_void documents_deadline signers_correct
        signatures_code signatures_letter signatures_remind signatures_new_code
        templates templates_add templates_show templates_send templates_bulk templates_delete templates_pdf
        templates_spoken templates_pdf_page templates_filled templates_listen
        batches batches_show batches_start batches_cancel batches_errors batches_letters batches_void""",
}
# Nobody here has an email address, the batch has not been sent, and no text is given to say.
NOTHING_TO_DO = {"signatures_remind": 409, "batches_letters": 409, "templates_listen": 422}


@pytest.fixture
def pages(organisation, settings):
    settings.SAYSO_PHONE_NUMBER = "+12025550100"
    return [page for page in furnish(organisation, MARK) if page.name not in DOORS]


def visit(client, address, method):
    """The answer, with whatever the request changed undone."""
    with transaction.atomic():
        response = getattr(client, method)(address)
        transaction.set_rollback(True)
    return response


def answers(client, page):
    return [visit(client, page.url, method) for method in ("get", "post")]


@pytest.mark.slow
def test_each_role_reaches_its_own_pages_and_no_others(organisation, pages):
    for role in Role:
        client = logged_in(hire(organisation, role))
        allowed = ALLOWED[role].split() if role in ALLOWED else routes()
        for page in pages:
            statuses = {answer.status_code for answer in answers(client, page)}
            if page.name not in allowed:
                assert statuses == {403}, (role, page)
            else:
                expected = {NOTHING_TO_DO[page.name]} if page.name in NOTHING_TO_DO else {200, 204, 302}
                assert statuses - {405}, (role, page)
                assert statuses - {405} <= expected, (role, page)


@pytest.mark.slow
def test_another_organisation_finds_nothing_of_ours(pages, other_organisation, administrator):
    member = hire(other_organisation, Role.ADMINISTRATOR, "outsider")
    User.objects.filter(pk=member.user_id).update(is_superuser=True)  # it must make no difference
    outsider = logged_in(member)
    lists = 0
    for page in pages:
        if page.is_about_a_row:
            assert {answer.status_code for answer in answers(outsider, page)} - {405} == {404}, page
        else:
            assert not any(MARK.encode() in answer.content for answer in answers(outsider, page)), page
            assert MARK.encode() not in outsider.get(page.url, {"q": MARK[:5]}).content, page
            lists += MARK.encode() in administrator.get(page.url).content
    assert lists >= 15  # the same pages do show the mark to its own organisation


@pytest.mark.slow
def test_nobody_gets_past_a_door_that_they_have_not_opened(organisation, pages):
    password_only = Client()
    password_only.force_login(hire(organisation, Role.ADMINISTRATOR).user, BACKEND)
    superuser = hire(organisation, Role.ADMINISTRATOR, "root")
    Member.objects.filter(pk=superuser.pk).delete()
    User.objects.filter(username="root").update(is_superuser=True)
    former = logged_in(hire(organisation, Role.ADMINISTRATOR, "former"))
    User.objects.filter(username="former").update(is_active=False)

    visitors = [
        (Client(), "login"),
        (former, "login"),
        (password_only, "code"),
        (logged_in(superuser), "join"),
    ]
    for client, door in visitors:
        for page in pages:
            for answer in answers(client, page):
                assert answer.status_code == 302, (door, page)
                assert answer.url.startswith(f"{url(door)}?"), (door, page)


def test_every_file_that_leaves_is_in_the_audit_trail(pages, administrator):
    not_personal = {"signatures_waveform", "voices_waveform", "documents_seal", "languages_script"}
    files = 0
    for page in pages:
        before = AuditEvent.objects.count()
        answer = administrator.get(page.url)
        assert "no-store" in answer["Cache-Control"]
        is_file = answer.status_code == 200 and "html" not in answer["Content-Type"]
        if (is_file and page.name not in not_personal) or page.name == "signatures_code":
            files += 1
            trails = 2 if page.name == "signatures_references" else 1  # the reference's own too
            assert AuditEvent.objects.count() == before + trails, page
            assert AuditEvent.objects.latest("pk").payload["by"] == "administrator"
        else:
            assert AuditEvent.objects.count() == before, page
    assert files >= 10


def test_a_post_without_the_csrf_token_is_refused(pages, administrator):
    careless = Client(enforce_csrf_checks=True)
    careless.cookies = administrator.cookies

    assert {careless.post(page.url).status_code for page in pages} == {403}
    assert "The form has expired" in Client(enforce_csrf_checks=True).post(url("login")).text


def test_an_unknown_address_gets_a_page_of_ours(client, db):
    answer = client.get("/nowhere")

    assert answer.status_code == 404
    assert "nothing at this address" in answer.text


@pytest.mark.parametrize(
    "path",
    ["signatures/signature/", "auth/user/", "signatures/{}/change/", "signatures/{}/delete/", "search/"],
)
def test_djangos_own_editing_pages_do_not_exist(administrator, case, path):
    assert administrator.post(f"/admin/{path.format(case.pk)}").status_code == 404
