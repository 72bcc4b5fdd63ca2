"""An organisation with one of everything, and the address of every staff page for it."""

from dataclasses import asdict, dataclass
from datetime import timedelta

from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from desk.accounts.roles import Role
from partners.access import keys
from partners.bulk import batches
from partners.documents import drafts, templating
from partners.webhooks import endpoints
from signatures.models import Job, JobState
from signatures.privacy import holds
from signatures.storage import files
from tests.desk.people import hire
from tests.desk.scenes import doubtful_check, flagged_case
from tests.records import PDF, make_pack_row, make_signature, run_jobs
from verification.voice_requests import requests
from verification.voice_requests.models import Enrolment, VoiceRequest

STATEMENT = "I, {{name}}, have read the tenancy agreement, and I agree to pay [{{rent}}] each month."
SHEET = b"id,name,rent,phone,floor\n1,Sample One,$950,,2\n2,Sample Two,$700,12,\n3,Sample Three,,,\n"
FOR_PENDING = ("code", "letter", "remind", "new_code")


@dataclass(frozen=True)
class Page:
    name: str
    url: str
    is_about_a_row: bool


def make_template(organisation, name="Tenancy"):
    draft = drafts.read(drafts.TemplateDraft, name=name, title="Tenancy of {{name}}", statement=STATEMENT)
    return templating.create(organisation, draft, PDF, by="test")


def furnish(organisation, mark="sample"):
    """The organisation's pages. Every row shows `mark` wherever it is listed."""
    endpoint, _ = endpoints.create(organisation, url=f"https://hooks.example.org/{mark}", by="test")
    case = flagged_case(organisation, mark)
    run_jobs("seal")
    pending = make_signature(organisation, mark, title=f"Meter reading, {mark}", deliver_by=["email"])
    template = make_template(organisation, f"Tenancy, {mark}")
    failure = {"state": JobState.FAILED, "due_at": timezone.now(), "last_error": f"OSError('{mark}')"}
    rows = {
        "queue": case,
        "signatures": case,
        **{f"signatures_{name}": pending for name in FOR_PENDING},
        "documents": pending.document,
        "documents_evidence": case.reference.document,
        "signers": case.signer,
        "templates": template,
        "batches": batches.preview(template, SHEET, by=mark),
        "staff": hire(organisation, Role.AUDITOR, f"colleague-{mark}"),
        "keys": keys.create(organisation, name=f"Billing, {mark}", by="test")[0],
        "webhooks": endpoint,
        "holds": holds.place(pending.document, reason=f"Case 17, {mark}", by="test"),
        "jobs": Job.objects.create(name="check_voice", subject=case.pk, **failure),
        "languages": make_pack_row(organisation, "ar", added_by=mark),
    }
    with files.storing(b"", folder="enrolments") as stored:
        locked = {"kind": "passphrase", "failures": 6, "last_used_at": timezone.now(), **asdict(stored)}
        enrolment = Enrolment.objects.create(organisation=organisation, signer=case.signer, **locked)
    asked = VoiceRequest(organisation=organisation, signer=case.signer, purpose="enrol", kind="passphrase")
    rows["voices"] = doubtful_check(organisation, pending.signer)
    rows["voices_withdraw"] = requests.create(asked, by="test", life=timedelta(hours=1))
    others = {
        "enrolment": enrolment.pk,
        "recording": case.reading.recording_id,
        "kind": "bundle",
        "sound": "enrolment",
        "number": 1,
        "part": 1,
    }
    others["delivery"] = endpoint.deliveries.earliest("created_at").pk
    pages = []
    for name, parameters in routes().items():
        arguments = {each: others[each] for each in parameters if each != "row"}
        if "row" in parameters:
            arguments["row"] = rows.get(name, rows.get(name.partition("_")[0])).pk
        pages.append(Page(name, reverse(f"admin:{name}", kwargs=arguments), bool(arguments)))
    return pages


def routes(patterns=None):
    """The name and parameters of each URL that the admin serves."""
    found = {}
    for pattern in patterns or get_resolver().namespace_dict["admin"][1].url_patterns:
        if isinstance(pattern, URLResolver):
            found |= routes(pattern.url_patterns)
        elif pattern.name:
            found[pattern.name] = list(pattern.pattern.converters)
    return found
