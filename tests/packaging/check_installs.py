"""Sayso as its users install it, run outside the checkout. Slow, so `make test-package` names this file."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from sayso.running.sandbox import model_settings, running, sandbox_environment

CHECKOUT = Path(__file__).resolve().parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def built_wheel(folder):
    run("git", "clone", "--quiet", CHECKOUT, folder / "source")
    run(UV, "build", "--wheel", "--out-dir", folder, folder / "source")
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [built_wheel, lambda _: f"git+file://{CHECKOUT}"], ids=["wheel", "git"])
def test_an_installed_sayso_runs_the_demo_and_serves_its_pages(
    source, word_model, open_model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", "--constraint", CHECKOUT / "requirements.txt", source(tmp_path))
    environment = sandbox_environment(tmp_path / "data", **model_settings(word_model, open_model))

    printed = run("venv/bin/sayso", "demo", "--no-download", "--exit", "--output", "out", env=environment)
    assert "All the calls ended as expected" in printed
    assert "whisper-small" in printed
    run("venv/bin/sayso", "verify", "out/evidence.zip", "--trust", "out/seal.pem", env=environment)
    with running(environment, ["venv/bin/sayso", "serve", "--no-download", "--only", "web"]):
        for path in ("admin/", "api/v1/docs", "static/ninja/swagger-ui.css"):
            httpx.get(
                f"http://127.0.0.1:{environment['SAYSO_PORT']}/{path}", follow_redirects=True
            ).raise_for_status()
