"""The commands, as an operator runs them."""

import json
import stat
import time
from contextlib import closing
from http.client import HTTPConnection

import httpx
import psutil
import pytest

from sayso.demo.cast import TENANCY
from sayso.running.sandbox import free_port, running, sandbox_environment
from tests.end_to_end.installation import sayso


def test_with_no_settings_sayso_is_safe_and_stops_cleanly(tmp_path):
    environment = sandbox_environment(tmp_path / "data")
    sayso(environment, "manage", "check")
    with running(environment) as server:
        url = f"http://127.0.0.1:{environment['SAYSO_PORT']}"
        process = psutil.Process(server.pid)
        listening = {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
        carrier = httpx.post(f"{url}/twilio/voice", data={"CallSid": "CA1"})
        missing = httpx.get(f"{url}/nothing-here")
        statuses = [
            httpx.get(f"{url}/{path}").status_code
            for path in ("health", "ready", "metrics", "api/v1/documents")
        ]
        by_another_name = [
            httpx.get(f"{url}/{path}", headers={"Host": "10.0.0.7"}).status_code
            for path in ("ready", "admin/")
        ]
        children = process.children(recursive=True)

    assert listening == {"127.0.0.1"}
    assert carrier.status_code == 403
    assert "No carrier is configured" in carrier.text
    assert "DEBUG" not in missing.text
    assert (statuses, by_another_name) == ([200, 200, 404, 401], [200, 400])
    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700
    assert server.returncode == 0
    assert psutil.wait_procs(children, timeout=10)[1] == []
    assert "Traceback" not in (tmp_path / "data/server.log").read_text()


def test_production_does_not_start_with_a_secret_that_other_machines_would_lack(tmp_path):
    result = sayso(sandbox_environment(tmp_path, SAYSO_S3_BUCKET="sayso"), "serve", check=False)

    assert result.returncode == 1, result.stderr
    assert "the same SAYSO_SECRET_KEY" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SAYSO_PORT", "abc"),
        ("SAYSO_WORKERS", "0"),
        ("SAYSO_LOG_LEVEL", "loud"),
        ("SAYSO_VOICE_METHOD", "bpc"),
        ("SAYSO_TIME_ZONE", "Mars"),
        ("REDIS_URL", ":secret@host"),
    ],
)
def test_a_bad_setting_is_refused_by_name(tmp_path, name, value):
    result = sayso(sandbox_environment(tmp_path, **{name: value}), "serve", check=False)

    assert result.returncode == 1, result.stderr
    assert result.stderr.startswith(f"sayso: {name} must")
    assert "secret" not in result.stderr


@pytest.mark.parametrize("command", ["language add ar .", "manage check_record"])
def test_a_command_that_needs_a_set_up_says_so(tmp_path, command):
    result = sayso(sandbox_environment(tmp_path), *command.split(), check=False)

    assert result.returncode == 1, result.stderr
    assert "Nothing is set up here" in result.stderr


def test_setup_run_again_changes_nothing_and_names_the_webhook(site):
    printed = sayso(
        site.environment | {"SAYSO_PUBLIC_URL": "https://sign.example.org"}, "setup", "--no-download"
    ).stdout

    assert "already set up" in printed
    assert "https://sign.example.org/twilio/voice" in printed
    assert site.partner.http.get("/documents").is_success


def test_the_softphone_signs_with_a_file_and_the_log_names_the_call(site):
    signature = site.send(TENANCY.text, "softphone")
    printed = sayso(
        site.environment, "call", signature["access_code"], str(TENANCY.path), "--speed", "50"
    ).stdout

    signed = site.partner.checked(signature)
    lines = [
        json.loads(line) for line in (site.folder / "server.log").read_text().splitlines() if line[:1] == "{"
    ]
    assert "Your signature is recorded" in printed
    assert signed["state"] == "signed"
    assert signed["attempts"][0]["call_id"] in {line.get("call_id") for line in lines}


def test_the_softphone_explains_a_file_that_is_not_audio(site):
    result = sayso(site.environment, "call", "1234", __file__, check=False)

    assert result.returncode == 1, result.stderr
    assert "is not audio" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_body_is_refused(site, declared):
    megabytes = (bytes(1 << 20) for _ in range(52))
    response = site.partner.http.post("/documents", content=b"".join(megabytes) if declared else megabytes)

    assert (response.status_code, response.json()["detail"]) == (413, "The request is larger than 50 MB.")


def test_a_connection_that_a_client_or_proxy_keeps_for_later_is_not_closed_under_it(site):
    with closing(HTTPConnection("127.0.0.1", int(site.environment["SAYSO_PORT"]))) as kept:
        for pause in (0, 6):  # httpx keeps one for 5 s, and uvicorn would close it after just as long
            time.sleep(pause)
            kept.request("GET", "/health")
            assert json.load(kept.getresponse()) == {"alive": True}


def test_servers_that_have_yet_to_start_are_never_given_the_same_port():
    assert len({free_port() for _ in range(500)}) == 500


@pytest.mark.parametrize("setting", ["SAYSO_SPEAKER_MODEL", "SAYSO_WORD_MODEL", "SAYSO_OPEN_MODEL"])
def test_a_broken_model_stops_the_start(tmp_path, setting):
    (tmp_path / "model.onnx").write_text("not a model")
    result = sayso(
        sandbox_environment(tmp_path, **{setting: str(tmp_path / "model.onnx")}),
        "serve",
        "--no-download",
        check=False,
    )

    assert result.returncode == 1, result.stderr
    assert "model.onnx" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_doctor_passes_a_sound_set_up(each_set_up):
    assert (
        "FAIL"
        not in sayso(each_set_up(SAYSO_PUBLIC_URL="https://sign.example.org").environment, "doctor").stdout
    )


def test_the_doctor_names_what_is_wrong_and_how_to_mend_it(site):
    broken = {"SAYSO_ENCRYPTION_KEYS": "ab" * 32, "REDIS_URL": f"redis://127.0.0.1:{free_port()}/0"}
    result = sayso(site.environment | broken, "doctor", check=False)

    failed = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert result.returncode == 1, result.stderr
    assert failed == ["Broker", "Keys", "Carrier"]
    assert "Check REDIS_URL" in result.stdout


@pytest.mark.production
def test_the_doctor_says_why_the_database_refuses(postgres, tmp_path):
    settings = postgres.settings | {"DATABASE_URL": postgres.url("mistyped")}
    result = sayso(sandbox_environment(tmp_path, **settings), "doctor", check=False)

    assert result.stdout.startswith("FAIL  Database")
    assert '"mistyped"' in result.stdout.splitlines()[0]
