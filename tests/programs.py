import shutil

import pytest


def needs(*programs):
    """Skip the test on a machine that lacks one of these."""
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"needs {program}")
