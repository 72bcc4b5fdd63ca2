from playwright.sync_api import expect

from signatures.models import Document
from tests.browser import chromium, open_page
from tests.records import PDF


def test_the_browsable_docs_send_a_document_with_their_example_as_it_stands(live_server, sandbox):
    with chromium() as browser:
        page = open_page(browser)
        page.goto(f"{live_server.url}/api/v1/docs")
        page.click("button.authorize")
        page.fill(".auth-container input", sandbox.secret)
        page.click(".auth-btn-wrapper .authorize")
        page.click(".btn-done")
        operation = page.locator("#operations-Documents-create_document")
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Try it out").click()
        operation.locator("[type=file]").set_input_files(
            {"name": "agreement.pdf", "mimeType": "application/pdf", "buffer": PDF}
        )
        operation.get_by_role("button", name="Execute").click()

        expect(operation.locator(".live-responses-table")).to_contain_text("access_code", timeout=60_000)
    assert Document.objects.get().title == "Tenancy agreement"
