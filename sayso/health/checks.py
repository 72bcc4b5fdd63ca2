"""Each check returns what it found, or raises. `remedy` says how to mend it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from compliance.handlers import prepare_to_hear
from languages import spoken
from partners.messages import outbox, smtp
from sayso.celery import app
from sayso.running.template_overrides import check_templates
from signatures.background import jobs, quarantine
from signatures.evidence import seals
from signatures.models import Job, JobState, Organisation
from signatures.own_voice import can_speak
from signatures.storage import disk_space, files, vault
from speech.synthesis.voices import WITHOUT_VOICE
from speech.word_model import WITHOUT_OPEN_MODEL, WITHOUT_WORD_MODEL
from telephony.carriers.registry import outbound_carrier
from telephony.packs.availability import CallLanguages
from verification.engines import current_engine, describe_engine, lacks_speaker_model, prepare_engine
from verification.voiceprints import outdated

OVERDUE = timedelta(minutes=5)
SEAL_NOTICE = timedelta(days=30)


class UnwellError(Exception):
    pass


class LimitedError(Exception):
    """Sayso works, but not all of it does."""


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[], str]
    remedy: str
    needs: tuple[Callable[[], str], ...] = ()  # it is skipped if one of these has failed


def database() -> str:
    if connection.vendor == "postgresql":  # its pool would try for ten seconds, and not say why it failed
        import psycopg  # slow to import, and the embedded set-up does not need it

        psycopg.connect(**connection.get_connection_params()).close()
    executor = MigrationExecutor(connection)
    if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise UnwellError(f"{len(pending)} migrations have not been applied.")
    return f"{connection.display_name} answers, and is up to date."


def broker() -> str:
    with app.connection_for_write() as link:
        link.ensure_connection(max_retries=0)
        if link.transport.driver_type != "redis":
            return "Jobs pass through a folder."
    return "Redis answers."


def storage() -> str:
    if not disk_space.has_room():
        raise UnwellError(f"The disk has less than {disk_space.RESERVE_BYTES >> 20} MB free.")
    name, written = f"checks/{uuid4().hex}", uuid4().bytes
    files.store.put(name, written)
    try:
        if files.store.get(name) != written:
            raise UnwellError("A file came back changed.")
    finally:
        files.store.destroy(name)  # as erasure does, so this needs the same rights
    with suppress(FileNotFoundError):  # without the right to list, Amazon would refuse instead
        files.store.get(name)
        raise UnwellError("A file that was destroyed can still be read.")
    return "A file can be written, read, and destroyed with its versions."


def keys() -> str:
    vault.check_keys()
    return "The encryption key opens the stored data."


def seal() -> str:
    ends = seals.current().certificate.not_valid_after_utc
    if ends < timezone.now() + SEAL_NOTICE:
        raise LimitedError(f"Nothing can be sealed after {ends:%Y-%m-%d}, when the seal runs out.")
    return f"It is valid until {ends:%Y-%m-%d}."


def models() -> str:
    from compliance.engine.listening import warm_up
    from telephony.voice import speaking

    warm_up(settings.SAYSO_WORD_MODEL)
    prepare_to_hear()
    prepare_engine()
    lacking = [] if settings.SAYSO_OPEN_MODEL else [WITHOUT_OPEN_MODEL]
    if not settings.SAYSO_WORD_MODEL:
        lacking.append(WITHOUT_WORD_MODEL)
    if lacks_speaker_model():
        lacking.append(describe_engine())
    for language in spoken().values():
        if can_speak(language.code):
            speaking.preview(language.vocabulary.digits[1], language.locales[0].tag)
        else:
            lacking.append(WITHOUT_VOICE.format(language.name))
    if lacking:
        raise LimitedError(" ".join(lacking))
    engine = current_engine().version
    return f"The word check, the second hearing, the voice engine ({engine}) and Sayso's own voices load."


def voiceprints() -> str:
    if count := outdated().count():
        raise LimitedError(f"{count} voice samples were made by another engine version.")
    return "All were made by this engine version."


def call_languages() -> str:
    awaited = [
        f"{count} in “{tag}” for {organisation}"
        for organisation in Organisation.objects.all()
        for tag, count in CallLanguages(organisation.pk).awaited().items()
    ]
    if awaited:
        raise LimitedError(f"Signatures are open in languages that cannot be spoken: {', '.join(awaited)}.")
    return "Every open signature is in a language that can be spoken."


def templates() -> str:
    names = check_templates()
    return f"These replace Sayso's own: {', '.join(names)}." if names else "All are Sayso's own."


def carrier() -> str:
    chosen = outbound_carrier()
    if not chosen.can_receive():
        raise LimitedError(f"{chosen.name} is not configured, so its calls are refused.")
    if not settings.SAYSO_PUBLIC_URL.startswith("https://"):
        raise UnwellError(f"{chosen.name} streams calls only over TLS, and SAYSO_PUBLIC_URL is not https.")
    if not settings.SAYSO_PHONE_NUMBER:
        raise LimitedError("Signers cannot be told which number to ring.")
    return f"{chosen.name}'s requests to {settings.SAYSO_PUBLIC_URL} are accepted."


def email() -> str:
    if not settings.SAYSO_SMTP_URL:
        raise LimitedError("There is no mail server, so invitations by email fail.")
    smtp.try_out()
    return "The mail server answers, and lets Sayso send to other domains."


def messages() -> str:
    if latest := outbox.held_up().last():
        raise LimitedError(f"{outbox.held_up().count()} emails or texts wait. The latest: {latest.problem}")
    return "No email or text is held up."


def sending() -> str:
    if quarantine.backed_up_at():
        raise LimitedError(f"{quarantine.NOTICE} yet.")
    return "No restore is holding anything back."


def queue() -> str:
    if (wait := jobs.longest_wait()) > OVERDUE:
        raise UnwellError(f"A job has been due for {wait // timedelta(minutes=1)} minutes.")
    return "No job is overdue."


def failed_jobs() -> str:
    failed = Job.objects.filter(state=JobState.FAILED)
    if latest := failed.order_by("created_at").last():
        raise UnwellError(f"{failed.count()} jobs were given up. The latest, {latest}: {latest.last_error}")
    return "No job has been given up."


CHECKS = (
    Check(
        "Database", database, "Check DATABASE_URL and that the server runs. `sayso serve` applies migrations."
    ),
    Check("Broker", broker, "Check REDIS_URL and that Redis runs. No work is lost meanwhile."),
    Check(
        "Storage", storage, "Check free space in SAYSO_DATA_DIR, or SAYSO_S3_BUCKET and the AWS_ settings."
    ),
    Check("Keys", keys, "Give every process the key with which the data was stored.", needs=(database,)),
    Check(
        "Seal",
        seal,
        "Put a valid seal in SAYSO_SEAL_FILE, or renew a generated one with `sayso manage seal --new`.",
        needs=(database, keys),
    ),
    Check(
        "Models",
        models,
        "Name them in SAYSO_WORD_MODEL, SAYSO_OPEN_MODEL, SAYSO_SPEAKER_MODEL and SAYSO_VOICES, or unset "
        "those and run `sayso setup`.",
    ),
    Check(
        "Voiceprints",
        voiceprints,
        "Workers rebuild them; `sayso manage rebuild_voiceprints` does it now.",
        needs=(database,),
    ),
    Check(
        "Languages",
        call_languages,
        "Add a pack with `sayso language add`, or correct each signer's language.",
        needs=(database,),
    ),
    Check("Templates", templates, "Mend the file, or remove it to use Sayso's own."),
    Check("Carrier", carrier, "`sayso setup` lists what to set here and at the carrier."),
    Check("Email", email, "Set SAYSO_SMTP_URL, with a login that may relay, and SAYSO_EMAIL_FROM."),
    Check("Messages", messages, "They leave by themselves once the cause is mended.", needs=(database,)),
    Check("Sending", sending, "Unless this is a rehearsal, run `sayso release`.", needs=(database,)),
    Check(
        "Queue",
        queue,
        "Start a worker and the schedule (`sayso serve`), or add workers.",
        needs=(database,),
    ),
    Check(
        "Jobs",
        failed_jobs,
        "Mend the cause, then retry them from the admin. Any that it does not list are retried each hour.",
        needs=(database,),
    ),
)
