"""Writing a script on the desk."""

import io
import json

import pytest
from playwright.sync_api import expect

from desk.sending.script_editor import ScriptField
from partners.documents import script_checks
from partners.models import Template
from signatures.models import Signature
from tests.browser import axe_findings
from tests.desk.people import url
from tests.desk.test_sending_in_the_browser import choose, press, visit  # noqa: F401 (a fixture)
from tests.records import PDF


def add_template(sender, script):
    form = {"name": "Script", "title": "Application", "file": io.BytesIO(PDF), "script": script}
    return sender.post(url("templates_add"), form)


def step(page, number):
    return page.get_by_role("group", name=f"Step {number}")


@pytest.mark.parametrize("name", ScriptField.examples)
def test_each_example_works_as_it_stands(sender, organisation, name):
    add_template(sender, json.dumps(ScriptField.examples[name]))

    steps = Template.objects.get().steps
    assert [each.published for each in steps] == ScriptField.examples[name]
    assert script_checks.warnings(steps, organisation) == []


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("", "This field is required."),
        ("[", "Enter a valid JSON."),
        ('{"say": "Hello."}', "A script is a list of steps."),
        ('[{"say": "Hello."}]', "The signer would never agree to anything."),
        (
            '[{"say": "Hello."}, {"ask": "Email?", "answer": "yes_or_no"}]',
            "Step 2: A yes_or_no question needs an id",
        ),
        ('[{"say": "Hello."}, {"repeat": "I pay [ten"}]', "Step 2: "),
    ],
)
def test_a_script_that_cannot_work_is_refused_with_its_cause(sender, script, cause):
    assert cause in add_template(sender, script).text
    assert not Template.objects.exists()


@pytest.mark.usefixtures("own_voice")
def test_a_clerk_edits_an_example_hears_it_and_sends_it(page, visit):  # noqa: F811
    visit("documents_send")
    page.get_by_label("Title").fill("Application")
    page.get_by_label("Name", exact=True).first.fill("Sample One")
    page.get_by_label("Your id for them").first.fill("1")
    press(page, "Benefits application")
    step(page, 6).get_by_role("button", name="Remove").click()
    step(page, 5).get_by_role("button", name="Move up").click()
    step(page, 5).get_by_label("Words").fill("I agree to pay $950 each month.")
    expect(page.locator("#spoken")).to_contain_text("nine hundred fifty dollars")
    step(page, 1).get_by_role("button", name="Play").click()
    expect(step(page, 1).get_by_role("status")).to_have_text("Playing.")
    press(page, "Add a step")
    step(page, 6).get_by_label("Kind of step").select_option("key")
    step(page, 6).get_by_label("Words").fill("Key in your date of birth, as eight digits.")
    step(page, 6).get_by_label("The right digits").fill("7041956")
    assert axe_findings(page) == []

    choose(page, "PDF", "form.pdf", PDF)
    press(page, "Send")
    expect(page.locator("#id_script_error")).to_contain_text("Step 6: It asks for eight digits")
    step(page, 6).get_by_label("The right digits").fill("07041956")
    choose(page, "PDF", "form.pdf", PDF)
    press(page, "Send")

    expect(page.get_by_text("The document is sent.")).to_be_visible()
    kinds = [each.kind for each in Signature.objects.get().steps]
    assert kinds == ["say", "yes", "yes_or_no", "name", "repeat", "key"]


def test_back_keeps_the_steps_and_discarding_them_brings_the_statement_back(page, visit):  # noqa: F811
    visit("templates_add")
    press(page, "Write a script")
    step(page, 1).get_by_label("Words").fill("Hello, <b>{{name}}</b>.")
    visit("templates")
    page.go_back()
    expect(step(page, 1).get_by_label("Words")).to_have_value("Hello, <b>{{name}}</b>.")
    expect(page.get_by_label("Statement")).to_be_hidden()

    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Discard the script")

    expect(page.get_by_label("Statement")).to_be_focused()
