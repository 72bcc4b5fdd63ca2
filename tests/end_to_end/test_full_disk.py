import subprocess
from contextlib import suppress

import httpx
import pytest

from sayso.demo.cast import TENANCY
from telephony.prompts import Prompt
from telephony.softphone.phone import DialError
from tests.end_to_end.installation import Site, synthetic_caller
from tests.programs import needs


@pytest.fixture
def small_disk(tmp_path):
    needs("mount")
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_on_a_full_disk_nobody_is_told_signed_and_afterwards_all_goes_on(small_disk):
    ballast = small_disk / "ballast"

    def fill_the_disk_before_the_reading(who, what):
        if what == Prompt.ASK_STATEMENT.value:
            with suppress(OSError):
                ballast.write_bytes(bytes(32 << 20))

    with Site.set_up(small_disk / "data").serving() as site:
        signature = site.send(TENANCY.text, "a")
        caller = synthetic_caller(signature, TENANCY, show=fill_the_disk_before_the_reading)
        with suppress(DialError):
            site.call(caller)
        assert Prompt.OUR_FAULT in caller.heard
        assert Prompt.SIGNED not in caller.heard
        with pytest.raises(httpx.HTTPStatusError) as refused:
            site.send(TENANCY.text, "b")
        assert refused.value.response.headers["Content-Type"] == "application/problem+json"

        ballast.unlink()
        assert Prompt.SIGNED in site.call(synthetic_caller(signature, TENANCY))
        site.partner.wait_for(
            f"/documents/{signature['document_id']}", lambda now: now["state"] == "completed"
        )
        assert len(site.partner.read("/documents")["items"]) == 1
