"""Makes the pictures in docs/images: pytest tests/desk/screenshots.py

With SAYSO_TEST_GALLERY=FOLDER it also saves every page there, wide and narrow, empty and full.
The voices are the demo's, checked by the real engine. The dashboard's figures are drawn at random.
"""

import io
import os
import random
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from PIL import Image

from desk.accounts.roles import Role
from desk.models import Tally
from partners.models import Endpoint
from sayso.demo import application, cast
from signatures.models import Case, Signature, VoiceCheck
from signatures.reviews import flagging, review_queue
from tests.browser import chromium, open_page
from tests.desk.office import furnish
from tests.desk.people import hire, logged_in, share_session, url
from tests.desk.scenes import read_aloud
from tests.partners.client import Api
from tests.records import make_signature, run_jobs, sign, signed_and_checked
from tests.signatures.evidence.tools import fetched, poppler
from verification.checking import OPTED_OUT
from verification.engines import current_engine

IMAGES = Path(__file__).parents[2] / "docs" / "images"
DAILY_RATES = {
    "flagged": 0.035,
    "first_try": 0.86,
    "flag:fraud": 0.004,
    "flag:unclear": 0.006,
    "flag:confirmed": 0.025,
    "sample:confirmed": 0.02,
    "left:notice": 0.03,
    "left:statement": 0.05,
    "left:digits": 0.01,
    "left:tries": 0.02,
    "left:helped": 0.015,
    "left:declined": 0.008,
    "hours:0": 0.015,
    "hours:1": 0.025,
    "hours:2": 0.01,
    "hours:3": 0.004,
    "hours:4": 0.001,
}


def invent_a_month(organisation):
    chance = random.Random(1)
    Tally.objects.all().delete()
    for back in range(30):
        signed = chance.randrange(150, 260)
        measures = ["signed", "checked"] * signed + [
            f"score:{round(chance.gauss(6, 2.5))}" for _ in range(signed)
        ]
        measures += [
            name for name, rate in DAILY_RATES.items() for _ in range(signed) if chance.random() < rate
        ]
        measures += ["webhook:delivered"] * 6 * signed + ["webhook:failed"] * {8: 150, 9: 420}.get(
            back, back % 7
        )
        day = timezone.localdate() - timedelta(days=back)
        Tally.objects.bulk_create(
            Tally(organisation=organisation, day=day, measure=name, count=measures.count(name))
            for name in set(measures)
        )


def save(page, path, **options):
    picture = Image.open(io.BytesIO(page.screenshot(**options))).convert("RGB")
    picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)


def test_the_pictures_in_the_docs(live_server, organisation, speaker_model, word_model, open_model, settings):
    settings.SAYSO_OPEN_MODEL = open_model
    settings.SAYSO_SPEAKER_MODEL, settings.SAYSO_WORD_MODEL = speaker_model, word_model
    current_engine.cache_clear()
    auditor = logged_in(hire(organisation, Role.AUDITOR))
    read_aloud(organisation, cast.TENANCY, signer="1042", heard=False)
    case = read_aloud(
        organisation,
        cast.PAYMENT,
        signer="1042",
        title="Change of bank account",
        caller="+12025550178",
        heard=False,
    )
    run_jobs()
    for signer, title in (("2210", "Benefit declaration"), ("0877", "Direct debit mandate")):
        waiting = sign(make_signature(organisation, signer, title=title), voiceprint=False)
        flagging.record_voice_check(waiting.pk, VoiceCheck.OPTED_OUT, reasons=[OPTED_OUT], details={})
    colleague = hire(organisation, Role.AUDITOR, "second-auditor")
    review_queue.take(Case.objects.get(pk=waiting.pk), colleague.as_auditor())
    for minutes, each in zip((12, 95, 40), Case.objects.order_by("created_at"), strict=True):
        Case.objects.filter(pk=each.pk).update(created_at=timezone.now() - timedelta(minutes=minutes))
    invent_a_month(organisation)

    Endpoint.objects.create(organisation=organisation, url="https://partner.example.org/events")
    IMAGES.mkdir(exist_ok=True)
    with chromium() as browser:
        share_session(auditor, page := open_page(browser), live_server)
        shots = {
            "queue": (url("queue"), 440),
            "dashboard": (url("index"), 1190),
            "case": (url("signatures_show", case), 860),
        }
        for name, (address, height) in shots.items():
            page.set_viewport_size({"width": 1360, "height": height})
            page.goto(live_server.url + address, wait_until="networkidle")
            save(page, IMAGES / f"{name}.png")
    assert page.problems == []


def test_the_gallery(live_server, organisation, other_organisation, administrator):
    if not (folder := os.environ.get("SAYSO_TEST_GALLERY")):
        pytest.skip("set SAYSO_TEST_GALLERY")
    pages = furnish(organisation)
    invent_a_month(organisation)
    newcomer = logged_in(hire(other_organisation, Role.ADMINISTRATOR, "newcomer"))
    views = [("full", administrator, each) for each in pages]
    views += [("empty", newcomer, each) for each in pages if "_" not in each.name]
    answers = [(kind, client, each, client.get(each.url)) for kind, client, each in views]
    with chromium() as browser:
        page = open_page(browser)
        for kind, client, each, answer in answers:
            if answer.status_code in (200, 409) and "html" in answer["Content-Type"]:
                share_session(client, page, live_server)
                page.goto(live_server.url + each.url)
                for width in (1360, 375):
                    page.set_viewport_size({"width": width, "height": 600})
                    page.screenshot(path=f"{folder}/{width}-{kind}-{each.name}.png", full_page=True)
    assert page.problems == []


def test_the_signed_form(organisation):
    signer = {"external_id": "1", "name": "Sample Signer", **application.PLACES}
    fields = application.FIELDS | {"applicant": signer["name"]}
    sent = Api(organisation).create(application.FORM.read_bytes(), fields=fields, signers=[signer]).json()
    document = signed_and_checked(Signature.objects.get(document=sent["id"])).document

    top_of_the_page = poppler("pdftoppm", fetched(document), "-png", "-l", "1", "-r", "120", "-H", "960")
    Image.open(io.BytesIO(top_of_the_page)).quantize(128).save(IMAGES / "signed-form.png", optimize=True)
