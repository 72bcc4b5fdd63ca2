"""A signer with something in every kind of table, and a search of all that is stored."""

from django.apps import apps

from signatures.models import Call, Signer, VoiceCheck
from signatures.reviews import flagging
from signatures.scripts import of_statement
from signatures.services import documents
from signatures.storage import files, stored_data, vault
from signatures.trail import ledger
from signatures.trail.integrity import Inspection
from tests import auditing
from tests.records import PDF, reloaded, run_jobs, sign
from verification.models import VoiceSample

PHONE = "+14155550123"


def request_for(who, **details):
    statement = f"Statement of {who}."
    return documents.SignerRequest(f"id-{who}", f"Name {who}", of_statement(statement, statement), **details)


def send(organisation, *people):
    requests = [request_for(who, phone=PHONE if who == "zebra" else "") for who in people]
    about = {"title": f"Title {people[0]}", "external_id": people[0], "metadata": {"for": people[0]}}
    return documents.create(organisation, pdf=PDF, signers=requests, by="test", **about)


def signs(document, who):
    """They sign, are flagged and confirmed, and get a voice sample."""
    signature = document.signatures.get(signer__external_id=f"id-{who}")
    sign(signature, reading={"asked": who, "words": [{"text": who}]})
    Call.objects.filter(signature=signature).update(caller=PHONE if who == "zebra" else "")
    flagging.record_voice_check(signature.pk, VoiceCheck.MISMATCH, reasons=[f"Unlike {who}."], details={})
    auditing.confirm(signature.pk, auditor="second-floor", note=f"It is {who}.")
    VoiceSample.objects.create(
        organisation=document.organisation,
        signature=signature,
        signer=signature.signer,
        encrypted_analysis=vault.encrypt(b"numbers", purpose=f"voice {signature.pk}"),
        **dict.fromkeys(("usable", "trusted", "is_reference"), True),
    )
    run_jobs("seal")
    return reloaded(document)


def signed_by(organisation, *people):
    document = send(organisation, *people)
    for who in people:
        document = signs(document, who)
    return document


def signer(who):
    return Signer.objects.get(external_id=f"id-{who}")


def tables_that_mention(text):
    return {
        model.__name__ for model in apps.get_models() if text in str(list(model._base_manager.values_list()))
    }


def files_in_store():
    folders = set(files.store.folders()) - {ledger.FOLDER}
    return {name for folder in folders for name, _ in files.store.written_under(folder)}


def named_files():
    return set(stored_data.named_files())


def faults():
    return list(Inspection().faults())
