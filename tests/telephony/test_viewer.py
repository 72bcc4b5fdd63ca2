import pytest

from signatures import links
from signatures.models import EventKind, Signature
from signatures.services import signers
from signatures.viewing import pages
from signatures.viewing.sightings import Seen, seen_by
from tests.browser import axe_findings, browser, open_page  # noqa: F401
from tests.records import PDF, make_signature, sign
from tests.signatures.evidence import sample_pdfs


@pytest.fixture
def signature(organisation):
    return make_signature(organisation, pdf=sample_pdfs.plain(pages=23))


def test_a_long_document_is_shown_in_parts(client, signature):
    page = client.get(f"{links.url_for(signature)}?page=22").text

    assert "Page 21 of 23" in page
    assert "Page 20 of 23" not in page
    assert 'href="?page=20#viewer"' in page


def test_the_signers_place_is_marked_and_can_be_reached_from_any_part(client, signature):
    Signature.objects.update(signature_field={"page": 22, "box": [72.5, 600, 200, 40], "field": ""})
    first, second = (client.get(f"{links.url_for(signature)}?page={page}").text for page in (1, 22))

    assert 'href="?page=22#place"' in first
    assert "<rect" not in first
    assert '<rect x="72.5" y="600" width="200" height="40"' in second


def test_a_page_that_is_not_there_leads_to_the_first_and_has_no_picture(client, signature):
    assert "Page 1 of 23" in client.get(f"{links.url_for(signature)}?page=x&page=-1&page=99").text
    assert client.get(f"{links.url_for(signature)}/pages/24.png").status_code == 404


def test_a_document_that_cannot_be_drawn_in_time_can_still_be_signed(client, signature, monkeypatch):
    monkeypatch.setattr(pages, "ANSWER_SECONDS", 0.001)
    page = client.get(links.url_for(signature)).text

    assert "We cannot show this document here" in page
    assert "Access code" in page


def test_each_page_is_recorded_once_and_only_if_it_exists(client, signature):
    for reported in (["2", "1", "24", "²"], ["1"]):
        client.post(f"{links.url_for(signature)}/shown", {"page": reported})

    assert signature.events.get(kind=EventKind.SIGNATURE_SHOWN).payload["pages"] == [1, 2]


def test_only_the_button_counts_as_a_download_and_a_new_link_starts_afresh(client, organisation):
    signature = make_signature(organisation)
    client.get(f"{links.url_for(signature)}/document")
    assert seen_by(signature) == Seen()

    assert client.post(f"{links.url_for(signature)}/document").content == PDF
    assert seen_by(signature).downloaded_at

    signers.replace_code(signature.pk, by="test")
    assert seen_by(signature) == Seen()


def test_what_is_seen_after_signing_is_not_recorded(client, signature):
    sign(signature)
    client.post(f"{links.url_for(signature)}/document")
    client.post(f"{links.url_for(signature)}/shown", {"page": 1})

    assert seen_by(signature) == Seen()


def test_a_person_on_a_phone_is_recorded_and_a_scanner_that_runs_scripts_is_not(
    live_server,
    signature,
    browser,  # noqa: F811
):
    page = open_page(browser, width=360, height=740)
    page.clock.install()
    page.goto(f"{live_server.url}/sign/{links.token_for(signature)}")
    reports = []
    page.on("request", lambda request: request.method == "POST" and reports.append(request))
    page.wait_for_function("() => document.querySelector('.sheet img').naturalWidth")
    page.evaluate("document.querySelector('.sheets').scrollIntoView(); document.body.click()")
    page.clock.run_for(12_000)
    page.evaluate("fetch(location)")
    assert reports == []

    page.mouse.move(100, 100)
    with page.expect_response("**/shown"):
        page.clock.run_for(12_000)
    assert 1 in seen_by(signature).pages
    assert 9 not in seen_by(signature).pages

    assert page.locator(".wording p").first.bounding_box()["width"] > 250
    for view in ("Larger", "Text", "Pages"):
        page.get_by_label(view, exact=True).check()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert axe_findings(page) == []
    assert page.problems == []
