"""The example deployment, checked by the programs that would run it. `make test-package` names this file."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from sayso.commands.serve import PARTS

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = {"PATH": os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/deployment/bin"])}


def run(*command, **settings):
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | TOOLS | settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_compose_file_is_valid_and_runs_each_part_once(tmp_path):
    folder = shutil.copytree(CHECKOUT / "deploy", tmp_path / "deploy")
    (folder / ".env").write_text((folder / "example.env").read_text().replace("=\n", "=filled\n"))

    services = json.loads(run("docker-compose", "-f", folder / "compose.yml", "config", "--format", "json"))[
        "services"
    ]
    commands = [service["command"] for service in services.values() if service["image"] == "sayso"]
    assert sorted(commands) == sorted(["serve", "--only", part] for part in PARTS)
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


def test_the_proxy_example_is_valid():
    adapted = run(
        "caddy", "adapt", "--config", CHECKOUT / "deploy/Caddyfile", SAYSO_DOMAIN="sign.example.org"
    )

    assert json.loads(adapted)["apps"]["http"]["servers"]["srv0"]["listen"] == [":443"]


def test_the_dockerfile_passes_hadolint():
    run(Path(sys.executable).with_name("hadolint"), CHECKOUT / "Dockerfile")


def test_the_image_does_not_run_as_root():
    lines = (CHECKOUT / "Dockerfile").read_text().splitlines()

    assert [shlex.split(line)[1] for line in lines if line.startswith("USER")] == ["10001"]
