"""A call in real Chromium on a small phone, with a poor network, a muted microphone or no voice."""

import pytest
from playwright.sync_api import expect

from sayso.demo.cast import TENANCY
from tests.browser import chromium, open_page
from tests.end_to_end.installation import Site
from tests.end_to_end.reach.test_in_browser import (
    ALLOWED,
    FAKE_MICROPHONE,
    KEEP_THE_CALL_WAITING,
    QUICK_PROMPTS,
    is_sound,
    start_call,
)

MUTED = """
navigator.mediaDevices.getUserMedia = async () => new AudioContext().createMediaStreamDestination().stream;
"""
LIKE_A_PHONE = """
window.AudioContext = class extends AudioContext {
  constructor() { super(); window.sound = this; }
};
window.wakeLocks = 0;
navigator.wakeLock.request = async () => (wakeLocks++, { release: () => wakeLocks-- });
"""
CUT_AT_THE_GOODBYE = """
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      if (!String(data).includes("Goodbye")) return;
      window.fetch = () => Promise.reject(new TypeError("offline"));
      this.close();
    });
  }
};
"""


@pytest.fixture(autouse=True)
def patience():
    expect.set_options(timeout=60_000)


def answer(page, question, key):
    expect(page.locator("#caption")).to_contain_text(question)
    page.get_by_role("button", name=key, exact=True).click()


def sign_by_keypad(browser, signature, script=""):
    page = open_page(browser, width=360, height=640)
    page.add_init_script(QUICK_PROMPTS + script)
    page.goto(signature["link"] + "/browser")
    page.get_by_role("button", name="Sign with the keypad").click()
    answer(page, "other ways to sign", "4")
    expect(page.locator("#caption")).to_contain_text("For an interpreter")
    page.wait_for_timeout(2000)  # sooner, the same key counts as pressed twice
    answer(page, "For an interpreter", "4")
    answer(page, "No voiceprint will be made", "1")
    answer(page, "press five", "5")
    return page


def test_the_keypad_signs_with_no_microphone(site, signature):
    with chromium(*FAKE_MICROPHONE, "--deny-permission-prompts") as browser:
        page = sign_by_keypad(browser, signature)
        page.wait_for_url(signature["link"])

    assert site.partner.read(f"/signatures/{signature['id']}")["state"] == "signed"


def test_a_line_that_is_cut_during_the_goodbye_says_that_it_is_signed(signature):
    with chromium() as browser:
        page = sign_by_keypad(browser, signature, CUT_AT_THE_GOODBYE)

        expect(page.locator(".note.signed")).to_be_visible()
        expect(page.get_by_role("button", name="Start the call")).to_be_hidden()


def test_a_browser_that_goes_offline_warns_and_can_start_again_at_once(signature):
    with chromium(*ALLOWED) as browser:
        page = start_call(browser, signature)
        answer(page, "Press one", "1")
        expect(page.locator("#caption")).to_contain_text("read your statement")
        page.context.set_offline(True)
        expect(page.get_by_role("alert")).to_contain_text("connection has stopped", timeout=5000)
        page.context.set_offline(False)
        page.locator("#restart").dispatch_event("click")

        expect(page.locator("#caption")).to_contain_text("Press one")


def test_the_screen_is_kept_awake_and_interrupted_sound_comes_back(signature):
    with chromium(*ALLOWED) as browser:
        page = start_call(browser, signature, QUICK_PROMPTS + LIKE_A_PHONE)
        expect(page.locator("#caption")).to_contain_text("Press one")
        page.evaluate(KEEP_THE_CALL_WAITING)
        warning = page.get_by_text("paused the sound")
        for come_back in (
            lambda: page.evaluate("document.dispatchEvent(new Event('visibilitychange'))"),
            page.get_by_role("button", name="Go on").click,
        ):
            page.evaluate("sound.suspend()")
            expect(warning).to_be_visible()
            come_back()
            expect(warning).to_be_hidden()
        assert page.evaluate("wakeLocks") == 1

        page.keyboard.press("3")
        expect(page.get_by_role("button", name="Start the call")).to_be_visible()
        assert page.evaluate("wakeLocks") == 0


def test_a_muted_microphone_is_named_and_costs_no_try(site, signature):
    with chromium() as browser:
        page = start_call(browser, signature, QUICK_PROMPTS + MUTED)
        answer(page, "Press one", "1")
        expect(page.locator("#caption")).to_contain_text("microphone is not muted")
        page.wait_for_url(signature["link"], timeout=120_000)

        expect(page.get_by_role("status")).to_contain_text("microphone is not muted")
    assert site.partner.read(f"/signatures/{signature['id']}")["attempts"] == []


def test_a_small_screen_shows_the_whole_statement_and_keeps_the_caption_in_sight(signature):
    with chromium(*ALLOWED) as browser:
        page = start_call(browser, signature)
        page.set_viewport_size({"width": 360, "height": 640})
        answer(page, "Press one", "1")
        expect(page.locator("#caption")).to_contain_text("read your statement")
        page.evaluate(KEEP_THE_CALL_WAITING)

        expect(page.locator("#keypad")).to_be_hidden()
        statement, controls = (page.locator(part).bounding_box() for part in (".statement", ".controls"))
        assert statement["y"] + statement["height"] <= controls["y"] <= 640 - controls["height"]
        is_sound(page)
        page.get_by_role("button", name="Keys").click()
        page.locator(".statement").evaluate("statement => statement.style.height = '2000px'")
        page.evaluate("scrollTo(0, 1000)")
        expect(page.locator("#caption")).to_be_in_viewport(ratio=1)
        expect(page.locator("#keypad")).to_be_in_viewport(ratio=1)


def test_when_the_server_dies_the_page_stops_saying_that_the_call_is_connected(tmp_path):
    with Site.set_up(tmp_path).serving("calls") as site, chromium(*ALLOWED) as browser:
        signature = site.send(TENANCY.text, "a")
        calling, following = start_call(browser, signature), open_page(browser)
        expect(calling.locator("#caption")).to_contain_text("Press one")
        following.goto(signature["link"])
        expect(following.get_by_role("status")).to_contain_text("You are connected")
        site.server.kill()

        expect(calling.get_by_text("The connection was lost")).to_be_visible()
        expect(following.get_by_role("status")).to_contain_text("expect to sign again")
