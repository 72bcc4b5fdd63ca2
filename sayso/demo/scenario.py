"""The demo's calls, and how each should end."""

import asyncio
import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from compliance.checking import NO_MODEL
from desk.accounts.staff import mark_as_demo
from sayso.bootstrap import bootstrap_organisation
from sayso.demo import application, cast
from sayso.demo.partner import Json, Partner
from sayso.running.sandbox import running
from sayso.running.startup_checks import prepare_database
from signatures.models import Finding, Signature
from signatures.own_voice import can_speak
from signatures.reviews import decisions
from signatures.reviews.review_queue import Auditor
from speech.word_model import WITHOUT_OPEN_MODEL
from telephony.carriers.twilio.softphone.phone import Exchange
from telephony.carriers.twilio.softphone.scripted import (
    VOICES_FOLDER,
    Cue,
    ScriptedCaller,
    Speech,
    digits_from,
    print_dialogue,
)
from telephony.prompts import Prompt
from verification.engines import describe_engine

SPEED = 15  # times faster than life
FIRST_SIGNER = {"external_id": "demo-1", "name": "Demo Signer One"}
SECOND_SIGNER = {"external_id": "demo-2", "name": "Demo Signer Two"}
THIRD_SIGNER = {"external_id": "demo-3", "name": "Demo Signer Three", "language": "es"}
SCRIPT: list[Json] = [
    {"say": "You must tell us within ten days if your income changes."},
    {"ask": "Do you understand your rights and duties?", "answer": "yes"},
    {"ask": "Do you want your notices by email?", "answer": "yes_or_no", "id": "email_notices"},
    {"ask": "Please say your full name.", "answer": "name"},
    {"key": "Key in your date of birth, as eight digits.", "equals": "07041956"},
    {"repeat": cast.PROMISE.text},
]


@dataclass(frozen=True)
class Scene:
    heading: str
    title: str
    signer: Json
    wording: str | list[Json]  # a statement, or a script
    voice: str
    says: tuple[cast.Reading, ...]
    farewell: Prompt
    result: str
    replies: tuple[cast.Reading | str, ...] = ()  # to each step of a script: words, keys or nothing
    has_form: bool = False


SCENES = (
    Scene(
        "A first signature becomes the signer's reference",
        *("Tenancy agreement", FIRST_SIGNER, cast.TENANCY.text, cast.SIGNER_VOICE),
        says=(cast.TENANCY,),
        farewell=Prompt.SIGNED,
        result="signed; voice check: reference",
    ),
    Scene(
        "The same voice misreads, is asked again, signs and matches",
        *("Home insurance application", FIRST_SIGNER, cast.INSURANCE.text, cast.SIGNER_VOICE),
        says=(cast.MISREADING, cast.INSURANCE),
        farewell=Prompt.SIGNED,
        result="signed; voice check: match",
        has_form=True,
    ),
    Scene(
        "With nothing to read, the same signer hears a script and answers it",
        *("Rent support", FIRST_SIGNER, SCRIPT, cast.SIGNER_VOICE),
        says=(),
        replies=("", cast.YES, cast.NO, cast.NAME, "07041956", cast.PROMISE),
        farewell=Prompt.SIGNED,
        result="signed; email_notices: no; voice check: match",
    ),
    Scene(
        "A signer whose language is Spanish chooses it by a key, and signs in it",
        *("Contrato de luz", THIRD_SIGNER, cast.ELECTRICITY.text, cast.ELECTRICITY.voice),
        says=(cast.ELECTRICITY,),
        farewell=Prompt.SIGNED,
        result="signed; voice check: reference",
    ),
    Scene(
        "A caller fails three tries, and is asked to call back",
        *("Benefit declaration", SECOND_SIGNER, cast.BENEFIT.text, cast.OTHER_VOICE),
        says=(cast.WRONG_PAGE,) * 3,
        farewell=Prompt.CALL_BACK,
        result="pending",
    ),
    Scene(
        "Another voice signs as the first signer, and is flagged",
        *("Change of bank account", FIRST_SIGNER, cast.PAYMENT.text, cast.OTHER_VOICE),
        says=(cast.PAYMENT,),
        farewell=Prompt.SIGNED,
        result="signed; voice check: mismatch; flagged for an auditor",
    ),
)


def run_demo(*, stay_up: bool, output: Path | None) -> bool:
    """Whether all the calls ended as they should."""
    print("Starting Sayso. The callers' voices are synthetic; everything else is real.", flush=True)
    prepare_database()
    password, key = bootstrap_organisation("Demo organisation", locale="en-US", admin="admin")
    mark_as_demo("admin")
    url = settings.SAYSO_PUBLIC_URL
    with running(os.environ) as server:
        print(describe_engine())
        if not settings.SAYSO_OPEN_MODEL:
            print(f"{WITHOUT_OPEN_MODEL}\nThe demo leaves that hearing out, and plays the auditor's part.")
        partner, exchange = Partner(url, key), Exchange(url)
        scenes = list(filter(_has_its_models, SCENES))
        endings = [_play(number, scene, partner, exchange) for number, scene in enumerate(scenes, 1)]
        went_well = all(expected for _, expected in endings)
        matched_id, was_signed = endings[1]
        if was_signed:
            _show_evidence(partner, matched_id, output)
        print("\nAll the calls ended as expected." if went_well else "\nA call did not end as expected.")
        print(f"The demo's data and log are in {settings.SAYSO_DATA_DIR}")
        if stay_up:
            print(
                f"\nListen to the flagged call at {url}/admin/queue/\n"
                f"  Username  admin\n  Password  {password}\n"
                f"Try the API at {url}/api/v1/docs\n  API key   {key}\nPress Ctrl-C to stop.",
                flush=True,
            )
            with suppress(KeyboardInterrupt):
                server.wait()
    return went_well


def _has_its_models(scene: Scene) -> bool:
    if scene.replies:
        return can_speak("en")
    return "language" not in scene.signer or settings.SAYSO_WORD_MODEL is not None


def _play(number: int, scene: Scene, partner: Partner, exchange: Exchange) -> tuple[str, bool]:
    """The document's id, and whether the call ended as it should."""
    print(f"\nCall {number}. {scene.heading}")
    signature = _sent(scene, partner)
    print_dialogue("Partner", f'Sends "{scene.title}" for {scene.signer["name"]} to sign.')
    caller = ScriptedCaller(
        signature["access_code"],
        [Speech(reading.text, reading.samples()) for reading in scene.says],
        digits_from(VOICES_FOLDER / scene.voice),
        cues=_cues(scene),
        show=print_dialogue,
        language=scene.signer.get("language", ""),
    )
    asyncio.run(caller.call(exchange, speed=SPEED))
    signature = partner.checked(signature)
    for attempt in signature["attempts"]:
        if attempt["heard_by"]:
            print_dialogue("Heard", f"{attempt['heard']} ({attempt['heard_by']})")
    if signature["review"]["reasons"] == [NO_MODEL]:
        print_dialogue("Auditor", f"{NO_MODEL} The demo confirms it.")
        row, note = Signature.objects.get(pk=signature["id"]), "Confirmed by the demo. Nobody listened."
        decisions.decide(
            row.pk, Finding.CONFIRM, seen=decisions.version_of(row), auditor=Auditor("demo"), note=note
        )
        signature = partner.checked(signature)
    print_dialogue("Result", result := _summarise(signature))
    for reason in signature["review"]["reasons"]:
        print_dialogue("", reason)
    readings = [attempt for attempt in signature["attempts"] if attempt["step"] == "statement"]
    expected = result == scene.result and scene.farewell in caller.heard and len(readings) == len(scene.says)
    return signature["document_id"], expected


def _sent(scene: Scene, partner: Partner) -> Json:
    if not scene.has_form:
        return partner.send(scene.title, scene.wording, scene.signer)
    signer, fields = (
        scene.signer | application.PLACES,
        application.FIELDS | {"applicant": scene.signer["name"]},
    )
    return partner.send(scene.title, scene.wording, signer, pdf=application.FORM.read_bytes(), fields=fields)


def _cues(scene: Scene) -> list[Cue]:
    texts = [] if isinstance(scene.wording, str) else [next(iter(step.values())) for step in scene.wording]
    return [
        Cue(text, reply if isinstance(reply, str) else Speech(reply.text, reply.samples()))
        for text, reply in zip(texts, scene.replies, strict=True)
    ]


def _show_evidence(partner: Partner, document_id: str, output: Path | None) -> None:
    path = f"/documents/{document_id}"
    document = partner.wait_for(path, lambda document: document["state"] == "completed")
    print(f'\n"{document["title"]}" has been sealed.')
    if output is None:
        print("To keep its sealed PDF and evidence bundle, run the demo with --output DIR.")
        return
    for name, folder in (("sealed.pdf", path), ("evidence.zip", path), ("seal.pem", "")):
        (output / name).write_bytes(partner.http.get(f"{folder}/{name}").raise_for_status().content)
    check = shlex.join(["sayso", "verify", str(output / "evidence.zip"), "--trust", str(output / "seal.pem")])
    print(f"Read {output / 'sealed.pdf'}, and check its evidence with\n  {check}")


def _summarise(signature: Json) -> str:
    facts = [signature["state"], *(f"{name}: {answer}" for name, answer in signature["answers"].items())]
    if signature["voice_check"]:
        facts.append(f"voice check: {signature['voice_check']['outcome']}")
    if signature["review"]["state"] == "flagged":
        facts.append("flagged for an auditor")
    return "; ".join(facts)
