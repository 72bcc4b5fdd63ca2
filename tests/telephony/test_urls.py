import subprocess
import sys

from sayso.running.sandbox import sandbox_environment

HEAVY = {"scipy", "onnx", "onnxruntime", "matplotlib", "pyhanko", "typst", "boto3", "twilio.rest"}
PROGRAM = """
import sys, django.urls
django.setup()
django.urls.get_resolver().url_patterns
print(*sys.modules)
"""


def test_loading_the_urls_as_every_command_does_imports_no_heavy_library(tmp_path):
    command = [sys.executable, "-c", PROGRAM]
    loaded = subprocess.check_output(command, env=sandbox_environment(tmp_path), text=True).split()

    assert "telephony.phrase_supply" in loaded
    assert HEAVY.isdisjoint(loaded), HEAVY.intersection(loaded)
