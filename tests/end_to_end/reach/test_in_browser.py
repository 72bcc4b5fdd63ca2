"""The signing page, and a call from it, in real Chromium."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from sayso.demo.cast import INSURANCE, TENANCY
from telephony import prompts
from tests.browser import axe_findings, chromium, open_page
from tests.end_to_end.installation import digit_run, sayso, synthetic_caller

FAKE_MICROPHONE = ("--use-fake-device-for-media-stream",)
ALLOWED = (*FAKE_MICROPHONE, "--use-fake-ui-for-media-stream")
QUICK_PROMPTS = """
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () { this.playbackRate.value = 20; start.call(this); };
"""
# A call gives up on a silent signer in half a minute, and a busy machine can take longer to inspect a page.
KEEP_THE_CALL_WAITING = """() => {
  setInterval(() => document.querySelector('#keypad [value="*"]').click(), 4000);
}"""
# A signer inside the page, who answers each prompt as it ends, however slow the machine or the test is.
CUED_SIGNER = """(answers) => {
  let room, microphone;
  navigator.mediaDevices.getUserMedia = async () => {
    microphone = (room = new AudioContext()).createMediaStreamDestination();
    const level = document.getElementById("level");
    new MutationObserver(() => {
      sessionStorage.loudest = Math.max(sessionStorage.loudest ?? level.min, level.value);
    }).observe(level, { attributes: true });
    return microphone.stream;
  };
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when) {
    if (this.context !== room) {
      this.playbackRate.value = 20;
      this.addEventListener("ended", answer);
    }
    start.call(this, when);
  };
  function answer() {
    const caption = document.getElementById("caption").textContent;
    if (caption.includes("Press one")) document.querySelector('#keypad [value="1"]').click();
    const samples = Object.entries(answers).find(([cue]) => caption.includes(cue))?.[1];
    if (!samples) return;
    const buffer = room.createBuffer(1, samples.length, 8000);
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const voice = new AudioBufferSourceNode(room, { buffer });
    voice.connect(microphone);
    voice.start(room.currentTime + 0.5);
  }
}"""
KEEP_CAPTIONS = """
window.captions = [];
addEventListener("DOMContentLoaded", () => {
  const caption = document.getElementById("caption");
  const keep = () => captions.push(caption.textContent);
  if (caption) new MutationObserver(keep).observe(caption, { childList: true });
});
"""
SPEAKER = "an4-fjlp"


@pytest.fixture(autouse=True)
def patience():
    expect.set_options(timeout=60_000)


def is_sound(page):
    assert (axe_findings(page), page.problems) == ([], [])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def start_call(browser, signature, script=QUICK_PROMPTS):
    page = open_page(browser, width=390)
    page.add_init_script(script)
    page.goto(signature["link"])
    page.get_by_role("link", name="Sign in the browser").click()
    page.get_by_role("button", name="Start the call").click()
    return page


def test_the_page_follows_a_phone_call_and_ends_with_the_signers_copy(site):
    signature = site.send(INSURANCE.text, "followed")  # the other tests' recording would be a replay
    with chromium() as browser, ThreadPoolExecutor() as elsewhere:
        page = open_page(browser, width=320, color_scheme="dark")
        page.goto(signature["link"])
        is_sound(page)
        elsewhere.submit(site.call, synthetic_caller(signature)).result()
        expect(page.get_by_role("status")).to_contain_text("nothing was signed")
        elsewhere.submit(site.call, synthetic_caller(signature, INSURANCE)).result()
        expect(page.get_by_role("status")).to_contain_text("signed and sealed")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download your copy").click()

        assert b"/ByteRange" in download.value.path().read_bytes()
        is_sound(page)


def test_a_refused_microphone_leaves_a_way_on_and_the_keyboard_can_decline(site, signature):
    with chromium(*FAKE_MICROPHONE, "--deny-permission-prompts") as browser:
        page = start_call(browser, signature)
        expect(page.get_by_text("The microphone was refused")).to_be_focused()
        expect(page.get_by_role("button", name="Start the call")).to_be_visible()
        is_sound(page)
        page.get_by_role("link", name="Other ways to sign").press("Enter")
        is_sound(page)
        page.get_by_role("link", name="I do not want to sign this").press("Enter")
        page.get_by_label("Your reason").focus()
        is_sound(page)
        page.keyboard.type("The rent is wrong.")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("You have declined")

    after = site.partner.read(f"/signatures/{signature['id']}")
    assert (after["state"], after["calls"]) == ("declined", [])


def test_the_help_key_shows_the_help_line_and_a_link_holds_one_call(site, signature):
    with chromium(*ALLOWED) as browser:
        page = start_call(browser, signature)
        expect(page.get_by_role("status")).to_contain_text("press zero")
        page.keyboard.press("1")
        expect(page.get_by_role("status")).to_contain_text("read your statement")
        page.evaluate(KEEP_THE_CALL_WAITING)
        is_sound(page)
        second = start_call(browser, signature, QUICK_PROMPTS + KEEP_CAPTIONS)
        expect(page.get_by_text("another was started with the same link")).to_be_visible()
        page = second
        expect(page.get_by_role("status")).to_contain_text("press zero")
        page.get_by_role("button", name="0", exact=True).click()

        expect(page.get_by_role("button", name="Start the call")).to_be_visible()
        assert "ring the number on your screen" in page.evaluate("captions.at(-1)")
        expect(page.get_by_text("To talk to a person, ring").get_by_role("link")).to_have_attribute(
            "href", "tel:+12025550111"
        )


def test_captions_are_in_the_signers_language(site, tmp_path):
    consent = "للموافقة على التسجيل وبصمة الصوت والتوقيع الإلكتروني، اضغط واحد."
    shutil.copytree(prompts.ENGLISH / "vocabulary", tmp_path / "vocabulary")
    (tmp_path / "prompts").mkdir()
    for prompt in prompts.TRANSLATED:  # English recordings stand in for Arabic ones
        shutil.copy(prompts.path_of(prompt), tmp_path / "prompts")
    script = re.sub("\t.*", "\tشكرًا.", prompts.script())
    (tmp_path / "script.tsv").write_text(
        script.replace("/ask_consent.wav\t", f"/ask_consent.wav\t{consent} ")
    )
    assert "English" not in sayso(site.environment, "language", "add", "ar", tmp_path).stdout
    signature = site.partner.send("Lease", TENANCY.text, {"external_id": "ar", "name": "A", "language": "ar"})

    with chromium(*ALLOWED) as browser:
        page = start_call(browser, signature)
        expect(caption := page.get_by_role("status")).to_contain_text(consent)
        page.evaluate(KEEP_THE_CALL_WAITING)
        expect(caption).to_have_attribute("lang", "ar")
        expect(caption).to_have_css("direction", "rtl")
        is_sound(page)


@pytest.mark.usefixtures("open_model")
def test_a_voice_in_the_browser_matches_the_same_voice_by_phone(site, statement_corpus):
    site.partner.checked(site.sign_as(statement_corpus, f"{SPEAKER}-1", signer="both ways"))
    signature = site.send(statement_corpus.recordings[f"{SPEAKER}-3"]["text"], "both ways")
    digits, spoken = digit_run(statement_corpus, SPEAKER)
    answers = {"read your statement": statement_corpus.samples(f"{SPEAKER}-3"), "these digits": spoken}
    signer = f"({CUED_SIGNER})({json.dumps({cue: sound.tolist() for cue, sound in answers.items()})})"

    with site.asking_for(digits), chromium() as browser:
        page = start_call(browser, signature, signer)
        page.wait_for_url(signature["link"], timeout=120_000)
        assert -40 < float(page.evaluate("sessionStorage.loudest")) < 0
        assert page.problems == []

    signed = site.partner.checked(signature)
    assert (signed["calls"][0]["route"], signed["voice_check"]["outcome"]) == ("browser", "match")
