from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from partners.bulk import batches
from partners.messages import letters
from partners.models import Batch, BatchRow
from signatures.background import jobs, turns
from signatures.models import Document, Job, Signer
from signatures.services.progress import SEAL
from telephony.voice import RENDER
from tests.records import run_jobs

HEADINGS = "id,name,phone,email,address,rent,document id,metadata.flat,Notes"
FAULTY = """Tenants
id,name,phone,email,address,rent,document id
1,Alice,202 555 0143,,Rose Cottage,$950,d1
2,,12,nobody,Rose Cottage,,d2

3,Carol,,,Rose Cottage,$1,200,d3
4,David,,,Rose Cottage,$950,d1
1.23457E+11,Ellen,,,Rose Cottage,$950,d5
6,Frank,,,北京,$950,d6
1,ALICE,+1 (202) 555-0143,,Elm Cottage,$950,d7
1,Grace,202 555 0199,,Oak Cottage,$950,d8
"""


def sheet(count):
    rows = [f"{n},Alice,(202) 555-0143,,Rose Cottage,${900 + n},lease-{n},{n}B,new" for n in range(count)]
    return "\n".join([HEADINGS, *rows])


def preview(api, text, **options):
    return api.upload(
        "batches", text.encode(), {"template_id": api.template().json()["id"], **options}
    ).json()


def progress(api, batch):
    found = api.read(f"batches/{batch['id']}")
    return found["state"], found["sent"], found["invalid"]


def take_one_turn(name="work_on_batch", seconds=0):
    with patch.object(turns, "TURN_SECONDS", seconds):
        jobs.run_job(str(Job.objects.get(name=name).pk))


def test_a_preview_shows_what_would_be_sent_and_sends_nothing(api):
    batch = preview(api, sheet(3))
    run_jobs()

    page = api.read(f"batches/{batch['id']}/rows", limit=2)
    [last] = api.read(f"batches/{batch['id']}/rows", cursor=page["next_cursor"])["items"]
    [signer] = last["preview"]["signers"]
    assert (batch["state"], batch["total"], batch["ignored_columns"]) == ("ready", 3, ["Notes"])
    assert last["line"] == 4
    assert signer["phone"] == "+12025550143"
    assert "[$902]" in signer["statement"]
    assert (Document.objects.count(), Signer.objects.count()) == (0, 0)
    assert b"Alice" not in bytes(BatchRow.objects.first().encrypted_cells)


def test_errors_name_each_row_and_column(api):
    rows = api.read(f"batches/{preview(api, FAULTY)['id']}/rows", invalid=True)["items"]

    assert {row["line"]: sorted(error["field"] for error in row["errors"]) for row in rows} == {
        4: ["email", "name", "phone", "rent"],
        6: ["row"],
        7: ["document_id"],
        8: ["external_id"],
        9: ["statement"],
        11: ["name", "phone"],
    }


def test_a_sheet_with_errors_is_sent_only_if_they_are_skipped_on_purpose(api):
    batch = preview(api, FAULTY)
    assert api.send(f"batches/{batch['id']}/send").status_code == 409

    api.send(f"batches/{batch['id']}/send", skip_invalid=True)
    run_jobs()
    assert progress(api, batch) == ("sent", 2, 6)


def test_a_large_sheet_is_checked_and_sent_in_turns_and_only_once(api, monkeypatch):
    monkeypatch.setattr(batches, "ROWS_AT_ONCE", 3)
    batch = preview(api, sheet(8), in_order=True)
    assert (batch["state"], api.send(f"batches/{batch['id']}/send").status_code) == ("checking", 409)
    run_jobs()
    for _ in range(2):
        assert api.send(f"batches/{batch['id']}/send").status_code == 202
        run_jobs()

    documents = api.read("documents", batch_id=batch["id"])["items"]
    assert [each["external_id"] for each in reversed(documents)] == [f"lease-{n}" for n in range(8)]
    assert (documents[0]["metadata"], documents[0]["in_order"]) == ({"flat": "7B"}, True)
    assert [each["data"]["details"]["sent"] for each in api.events("batch.finished")] == [8]
    assert not BatchRow.objects.exclude(encrypted_cells=b"").exists()


@pytest.mark.parametrize(("waiting", "sent"), [(RENDER, 3), (SEAL, 1)])
def test_sending_gives_way_to_a_seal_but_not_to_its_own_rendering(api, monkeypatch, waiting, sent):
    batch = preview(api, sheet(3))
    api.send(f"batches/{batch['id']}/send")
    monkeypatch.setattr(batches, "ROWS_AT_ONCE", 1)
    Job.objects.exclude(name="work_on_batch").delete()
    jobs.enqueue(waiting, batch["id"])

    take_one_turn(seconds=60)

    assert Document.objects.count() == sent


def test_a_worker_that_has_fallen_behind_sends_no_row_twice(api):
    api.send(f"batches/{preview(api, sheet(3))['id']}/send")
    stale = Batch.objects.get()
    take_one_turn()
    batches._send_rows(stale)
    run_jobs()

    assert Document.objects.count() == 3


@pytest.mark.parametrize(
    ("stop", "resumed"), [(batches.cancel, 1), (lambda batch: batches.give_up(batch.pk), 3)]
)
def test_a_cancelled_batch_stays_stopped_and_a_failed_one_can_go_on(api, monkeypatch, stop, resumed):
    batch = preview(api, sheet(3))
    monkeypatch.setattr(batches, "ROWS_AT_ONCE", 1)
    api.send(f"batches/{batch['id']}/send")
    take_one_turn()
    stop(Batch.objects.get())
    run_jobs()
    assert Document.objects.count() == 1

    api.send(f"batches/{batch['id']}/send")
    run_jobs()
    assert Document.objects.count() == resumed


def test_a_deadline_that_passes_while_sending_shows_in_the_rows(api, later):
    batch = preview(api, sheet(2), expires_at=(timezone.now() + timedelta(hours=1)).isoformat())
    api.send(f"batches/{batch['id']}/send")
    later(hours=2)

    assert progress(api, batch) == ("sent", 0, 2)


def test_numbered_columns_add_signers(api):
    text = (
        "id,name,Signer 2 ID,name 2,address,rent\n1,Alice,2,Robert,Rose Cottage,$9\n3,Carol,,,Rose Cottage,$9"
    )
    rows = api.read(f"batches/{preview(api, text)['id']}/rows")["items"]

    assert [[each["name"] for each in row["preview"]["signers"]] for row in rows] == [
        ["Alice", "Robert"],
        ["Carol"],
    ]


def test_letters_are_printed_for_those_whom_no_message_reached(api, mailbox, twilio, text_of, monkeypatch):
    monkeypatch.setattr(letters, "MAX_LETTERS", 2)
    people = ["1,Alice,a@example.org", "2,Robert,", "3,Carol,", "4,David,"]
    batch = preview(
        api, "id,name,email,address,rent\n" + "".join(f"{each},Rose Cottage,$9\n" for each in people)
    )
    api.send(f"batches/{batch['id']}/send")
    run_jobs()

    first = api.fetch(f"batches/{batch['id']}/letters.pdf")
    second = api.fetch(f"batches/{batch['id']}/letters.pdf", cursor=first["Next-Cursor"])
    text = text_of(first.content) + text_of(second.content)
    assert [text.count(f"Dear {name}") for name in ("Alice", "Robert", "Carol", "David")] == [0, 1, 1, 1]
    assert "Next-Cursor" not in second


def test_a_sheet_is_forgotten_after_30_days(api, later):
    preview(api, sheet(2))
    run_jobs()
    later(days=31)

    assert not BatchRow.objects.exists()


def test_erasure_reaches_unsent_rows_even_of_a_sheet_that_is_older_than_the_signer(api, sandbox):
    batch, trial = preview(api, sheet(2)), preview(sandbox, sheet(2))
    api.create(signers=[{"external_id": "1", "name": "Alice"}])
    api.send(f"documents/{Document.objects.get().pk}/void", reason="Wrong")

    api.send("signers/1/erase")
    api.send(f"batches/{batch['id']}/send")
    run_jobs()

    sent, erased = api.read(f"batches/{batch['id']}/rows")["items"]
    assert sent["document_id"]
    assert erased["document_id"] is None
    assert erased["preview"] is None
    assert "erased" in erased["errors"][0]["detail"]
    assert {str(row.batch_id) for row in BatchRow.objects.exclude(encrypted_cells=b"")} == {trial["id"]}


def test_an_id_that_has_lost_its_zeros_is_not_taken_for_a_new_signer(api):
    for external_id in ("001", "002", "2"):
        api.create(signers=[{"external_id": external_id, "name": "Alice"}])

    [row] = api.read(f"batches/{preview(api, sheet(3))['id']}/rows", invalid=True)["items"]

    assert row["line"] == 3
    assert "“001”" in row["errors"][0]["detail"]


def test_an_id_saved_as_a_quantity_and_a_date_saved_as_a_time_are_read_as_they_were_typed(api):
    batch = preview(api, "id,name,address,rent\n1018.0,Alice,2027-03-04 00:00:00,$9")

    shown = api.read(f"batches/{batch['id']}/rows")["items"][0]["preview"]
    assert (shown["signers"][0]["external_id"], shown["title"]) == ("1018", "Tenancy of 2027-03-04")


@pytest.mark.parametrize(
    ("locale", "last", "invalid"),
    [("en-US", "25/11", [2, 4]), ("en-US", "11/25", []), ("en-GB", "25/11", []), ("en-GB", "11/25", [2, 4])],
)
def test_one_date_in_the_other_order_puts_its_column_in_doubt(api, organisation, locale, last, invalid):
    organisation.locale = locale
    organisation.save()
    rows = [f"{n},Alice,Rose Cottage,$9 from,{day}/2027" for n, day in enumerate(("04/03", "05/05", last))]
    template = api.template(statement="I, {{name}}, agree to pay {{rent}} {{start}} for my home.").json()
    text = "\n".join(["id,name,address,rent,start", *rows])

    batch = api.upload("batches", text.encode(), {"template_id": template["id"]}).json()

    assert [row["line"] for row in api.read(f"batches/{batch['id']}/rows", invalid=True)["items"]] == invalid
