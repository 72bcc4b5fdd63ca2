"""The examples in the partner's guides, run as they are printed against a whole installation."""

import json
import os
import subprocess
import sys

from sayso.demo.partner import sample_pdf
from tests.end_to_end.installation import sayso
from tests.partners.examples import examples
from tests.programs import needs


def test_the_guides_go_from_a_key_to_sealed_pdfs_and_a_batch(site, tmp_path):
    needs("bash", "curl", "jq", "pdfsig")
    (tmp_path / "agreement.pdf").write_bytes(sample_pdf("Tenancy agreement"))
    (tmp_path / "example.py").write_text("\n".join(examples("api.md", "python")))
    script = [*examples("api.md", "sh"), f"'{sys.executable}' example.py", *examples("bulk.md", "sh")]
    script += examples("scripts.md", "sh")
    key = site.partner.http.headers["Authorization"].removeprefix("Bearer ")
    environment = {"PATH": os.environ["PATH"], "SAYSO_URL": site.exchange.url, "SAYSO_KEY": key}
    command = ["bash", "-euo", "pipefail", "-c", "\n".join(script)]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)

    sayso(site.environment, "verify", tmp_path / "evidence.zip", "--trust", tmp_path / "seal.pem")
    for sealed in ("sealed.pdf", "policy-88.pdf"):
        checked = subprocess.run(["pdfsig", tmp_path / sealed], capture_output=True, text=True).stdout
        assert "Signature is Valid" in checked
    sent = json.loads((tmp_path / "sent.json").read_text())["items"]
    assert [each["external_id"] for each in sent] == ["review-18"]
